package io.hyperslab.pack.kernel;

import static java.lang.constant.ConstantDescs.CD_long;
import static java.lang.constant.ConstantDescs.CD_void;

import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.nio.ByteOrder;
import java.util.Arrays;
import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.LongVector;
import jdk.incubator.vector.ShortVector;
import jdk.incubator.vector.Vector;
import jdk.incubator.vector.VectorMask;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorShape;
import jdk.incubator.vector.VectorShuffle;
import jdk.incubator.vector.VectorSpecies;

/** Emits Vector API calls for one species. Loaded only when the incubator module is present. */
final class Lanes {
  /** The narrowest vector used. */
  static final int LEAST_BYTES = 16;

  /** The widest vector used. */
  static final int MOST_BYTES = 64;

  private static final ClassDesc ORDER = Constants.describe(ByteOrder.class);
  private static final ClassDesc VECTOR = Constants.describe(Vector.class);

  private final VectorSpecies<?> species;
  private final ClassDesc vector;

  private Lanes(VectorSpecies<?> species, Class<?> vectorType) {
    this.species = species;
    this.vector = Constants.describe(vectorType);
  }

  /** Returns the processor's vector width, or 0 if it is too narrow to pay. */
  static int preferredBytes() {
    int bytes = Integer.highestOneBit(VectorShape.preferredShape().vectorBitSize() / Byte.SIZE);
    return bytes < LEAST_BYTES ? 0 : Math.min(bytes, MOST_BYTES);
  }

  static Lanes of(int laneBytes, int vectorBytes) {
    VectorShape shape = VectorShape.forBitSize(vectorBytes * Byte.SIZE);
    return switch (laneBytes) {
      case Long.BYTES -> new Lanes(shape.withLanes(long.class), LongVector.class);
      case Integer.BYTES -> new Lanes(shape.withLanes(int.class), IntVector.class);
      case Short.BYTES -> new Lanes(shape.withLanes(short.class), ShortVector.class);
      default -> new Lanes(shape.withLanes(byte.class), ByteVector.class);
    };
  }

  /** Copies one vector. If the job swaps, the lanes must be its elements. */
  void move(Body body, long memoryOffset, long packedOffset) {
    load(body, memoryOffset, packedOffset);
    if (body.swapBytes() > 1) {
      body.constant(VectorOperators.REVERSE_BYTES, VectorOperators.Unary.class);
      ClassDesc operator = Constants.describe(VectorOperators.Unary.class);
      body.code.invokevirtual(vector, "lanewise", MethodTypeDesc.of(vector, operator));
    }
    store(body, memoryOffset, packedOffset);
  }

  /** Pushes a vector read from the source. */
  void load(Body body, long memoryOffset, long packedOffset) {
    body.constant(species, VectorSpecies.class);
    body.source(memoryOffset, packedOffset);
    body.constant(ByteOrder.nativeOrder(), ByteOrder.class);
    ClassDesc ofSpecies = Constants.describe(VectorSpecies.class);
    var type = MethodTypeDesc.of(vector, ofSpecies, Body.SEGMENT, CD_long, ORDER);
    body.code.invokestatic(vector, "fromMemorySegment", type);
  }

  /** Pops a vector into the target. */
  void store(Body body, long memoryOffset, long packedOffset) {
    body.target(memoryOffset, packedOffset);
    body.constant(ByteOrder.nativeOrder(), ByteOrder.class);
    var type = MethodTypeDesc.of(CD_void, Body.SEGMENT, CD_long, ORDER);
    body.code.invokevirtual(vector, "intoMemorySegment", type);
  }

  /** Returns a new local variable with a mask, which unlike a constant stays in a register. */
  int mask(Body body, long laneBits) {
    body.constant(species, VectorSpecies.class);
    ClassDesc mask = Constants.describe(VectorMask.class);
    var type = MethodTypeDesc.of(mask, Constants.describe(VectorSpecies.class), CD_long);
    int local = body.code.allocateLocal(TypeKind.REFERENCE);
    body.code.loadConstant(laneBits).invokestatic(mask, "fromLong", type).astore(local);
    return local;
  }

  /** Pops a vector and stores the chosen lanes, leaving the memory of the others untouched. */
  void store(Body body, long memoryOffset, long packedOffset, long laneBits) {
    int local = mask(body, laneBits);
    body.target(memoryOffset, packedOffset);
    body.constant(ByteOrder.nativeOrder(), ByteOrder.class);
    body.code.aload(local);
    ClassDesc mask = Constants.describe(VectorMask.class);
    var type = MethodTypeDesc.of(CD_void, Body.SEGMENT, CD_long, ORDER, mask);
    body.code.invokevirtual(vector, "intoMemorySegment", type);
  }

  /** Replaces the vector on the stack by one whose lane i is its lane {@code from[i]}. */
  void rearrange(Body body, int[] from) {
    body.constant(VectorShuffle.fromArray(species, from, 0), VectorShuffle.class);
    ClassDesc shuffle = Constants.describe(VectorShuffle.class);
    body.code.invokevirtual(vector, "rearrange", MethodTypeDesc.of(vector, shuffle));
  }

  /** Returns lane numbers for {@link #select}, for int or long lanes. */
  Object selector(int[] from) {
    return species.fromArray(
        species.elementType() == long.class ? Arrays.stream(from).asLongStream().toArray() : from,
        0);
  }

  /** Pushes lanes chosen from the vectors in two local variables, numbered across both. */
  void select(Body body, Object selector, int firstLocal, int secondLocal) {
    body.constant(
        selector, species.elementType() == long.class ? LongVector.class : IntVector.class);
    body.code.aload(firstLocal).aload(secondLocal);
    body.code.invokevirtual(vector, "selectFrom", MethodTypeDesc.of(vector, VECTOR, VECTOR));
  }
}
