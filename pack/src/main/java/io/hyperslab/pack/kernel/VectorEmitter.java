package io.hyperslab.pack.kernel;

import static java.lang.constant.ConstantDescs.CD_long;
import static java.lang.constant.ConstantDescs.CD_void;

import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.HashMap;
import java.util.Map;
import jdk.incubator.vector.Vector;
import jdk.incubator.vector.VectorMask;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorShape;
import jdk.incubator.vector.VectorShuffle;
import jdk.incubator.vector.VectorSpecies;

/** Emits Vector API calls for one species. Loaded only when the incubator module is present. */
final class VectorEmitter {
  /** The narrowest vector used. */
  static final int LEAST_BYTES = 16;

  /** The widest vector used. */
  static final int MOST_BYTES = 64;

  private static final ClassDesc ORDER = Constants.describe(ByteOrder.class);
  private static final ClassDesc VECTOR = Constants.describe(Vector.class);

  /**
   * The JIT compiles a vector's load from an array, or store to one, only if the lanes are the
   * array's elements. These are the elements by the class of the segment.
   */
  private static final Map<Class<?>, Class<?>> ELEMENTS =
      Map.of(
          MemorySegment.ofArray(new byte[0]).getClass(), byte.class,
          MemorySegment.ofArray(new short[0]).getClass(), short.class,
          MemorySegment.ofArray(new char[0]).getClass(), short.class,
          MemorySegment.ofArray(new int[0]).getClass(), int.class,
          MemorySegment.ofArray(new long[0]).getClass(), long.class,
          MemorySegment.ofArray(new float[0]).getClass(), float.class,
          MemorySegment.ofArray(new double[0]).getClass(), double.class);

  private final VectorSpecies<?> species;

  /** The element as the API's names spell it: "Int". */
  private final String kind;

  private final ClassDesc vector;

  // Equal constants are one object, so that they take one register.
  private final Map<Long, Object> masks = new HashMap<>();
  private final Map<IntBuffer, Object> shuffles = new HashMap<>();

  private VectorEmitter(Class<?> element, int vectorBytes) {
    String name = element.getName();
    species = VectorShape.forBitSize(vectorBytes * Byte.SIZE).withLanes(element);
    kind = Character.toUpperCase(name.charAt(0)) + name.substring(1);
    vector = ClassDesc.of(Vector.class.getPackageName(), kind + "Vector");
  }

  /** Returns the processor's vector width, or 0 if it is too narrow to pay. */
  static int preferredBytes() {
    int bytes = Integer.highestOneBit(VectorShape.preferredShape().vectorBitSize() / Byte.SIZE);
    return bytes < LEAST_BYTES ? 0 : Math.min(bytes, MOST_BYTES);
  }

  static VectorEmitter of(int laneBytes, int vectorBytes) {
    Class<?> element =
        switch (laneBytes) {
          case Long.BYTES -> long.class;
          case Integer.BYTES -> int.class;
          case Short.BYTES -> short.class;
          default -> byte.class;
        };
    return new VectorEmitter(element, vectorBytes);
  }

  /** Copies one vector, and swaps its elements if the job does. */
  static void move(Body body, long memoryOffset, long packedOffset, int vectorBytes) {
    boolean swaps = body.swapBytes() > 1;
    VectorEmitter lanes =
        swaps
            ? of(body.swapBytes(), vectorBytes)
            : of(Integer.BYTES, vectorBytes).suiting(body, false).suiting(body, true);
    lanes.load(body, memoryOffset, packedOffset);
    if (swaps) {
      body.constant(VectorOperators.REVERSE_BYTES, VectorOperators.Unary.class);
      ClassDesc operator = Constants.describe(VectorOperators.Unary.class);
      body.code.invokevirtual(lanes.vector, "lanewise", MethodTypeDesc.of(lanes.vector, operator));
    }
    lanes.store(body, memoryOffset, packedOffset);
  }

  /** Returns the lanes in which the source or the target must be accessed. */
  private VectorEmitter suiting(Body body, boolean source) {
    Class<?> element = ELEMENTS.get(body.segmentClass(source));
    return element == null ? this : new VectorEmitter(element, species.vectorByteSize());
  }

  private void reinterpret(Body body, VectorEmitter as) {
    if (!as.kind.equals(kind)) {
      body.code.invokevirtual(
          VECTOR, "reinterpretAs" + as.kind + "s", MethodTypeDesc.of(as.vector));
    }
  }

  /** Pushes a vector read from the source. */
  void load(Body body, long memoryOffset, long packedOffset) {
    VectorEmitter read = suiting(body, true);
    body.constant(read.species, VectorSpecies.class);
    body.source(memoryOffset, packedOffset);
    body.constant(ByteOrder.nativeOrder(), ByteOrder.class);
    ClassDesc ofSpecies = Constants.describe(VectorSpecies.class);
    var type = MethodTypeDesc.of(read.vector, ofSpecies, Body.SEGMENT, CD_long, ORDER);
    body.code.invokestatic(read.vector, "fromMemorySegment", type);
    read.reinterpret(body, this);
  }

  /** Pops a vector into the target. */
  void store(Body body, long memoryOffset, long packedOffset) {
    VectorEmitter written = suiting(body, false);
    reinterpret(body, written);
    body.target(memoryOffset, packedOffset);
    body.constant(ByteOrder.nativeOrder(), ByteOrder.class);
    var type = MethodTypeDesc.of(CD_void, Body.SEGMENT, CD_long, ORDER);
    body.code.invokevirtual(written.vector, "intoMemorySegment", type);
  }

  /** Returns a new local variable with a mask, which unlike a constant stays in a register. */
  private int mask(Body body, long laneBits) {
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
    Object order =
        shuffles.computeIfAbsent(
            IntBuffer.wrap(from), _ -> VectorShuffle.fromArray(species, from, 0));
    body.constant(order, VectorShuffle.class);
    ClassDesc shuffle = Constants.describe(VectorShuffle.class);
    body.code.invokevirtual(vector, "rearrange", MethodTypeDesc.of(vector, shuffle));
  }

  /** Pops two vectors, and pushes the chosen lanes of the second with the others of the first. */
  void blend(Body body, long laneBits) {
    Object chosen = masks.computeIfAbsent(laneBits, bits -> VectorMask.fromLong(species, bits));
    body.constant(chosen, VectorMask.class);
    ClassDesc mask = Constants.describe(VectorMask.class);
    body.code.invokevirtual(vector, "blend", MethodTypeDesc.of(vector, VECTOR, mask));
  }
}
