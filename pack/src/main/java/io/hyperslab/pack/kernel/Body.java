package io.hyperslab.pack.kernel;

import static java.lang.constant.ConstantDescs.CD_Class;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_byte;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_long;
import static java.lang.constant.ConstantDescs.CD_short;
import static java.lang.constant.ConstantDescs.CD_void;

import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/** Emits the statements of a loop body. Offsets count from the current item on each side. */
final class Body {
  static final ClassDesc SEGMENT = Constants.describe(MemorySegment.class);

  private static final MethodTypeDesc BULK_COPY =
      MethodTypeDesc.of(CD_void, SEGMENT, CD_long, SEGMENT, CD_long, CD_long);

  private static final int UNSHIFTED = -1;

  final CodeBuilder code;
  private final KernelKey job;
  private final Constants constants;
  private final int memory;
  private final int packed;
  private final int inMemory;
  private final int inPacked;

  private final int length;

  /** The slot of an int that counts units further on each side, or {@link #UNSHIFTED}. */
  private int shift = UNSHIFTED;

  private long memoryUnitBytes;
  private long packedUnitBytes;

  Body(CodeBuilder code, KernelKey job, Constants constants) {
    this.code = code;
    this.job = job;
    this.constants = constants;
    memory = code.allocateLocal(TypeKind.REFERENCE);
    packed = code.allocateLocal(TypeKind.REFERENCE);
    inMemory = code.allocateLocal(TypeKind.LONG);
    inPacked = code.allocateLocal(TypeKind.LONG);
    length = code.allocateLocal(TypeKind.INT);
  }

  /**
   * Takes the item's two offsets from the stack. The casts stand inside the loop, from where the
   * JIT hoists them, so that a loop compiled while it runs knows the classes too.
   */
  void begin(int memoryParameter, int packedParameter) {
    code.lstore(inPacked).lstore(inMemory);
    cast(job.memoryClass, memoryParameter, memory);
    cast(job.packedClass, packedParameter, packed);
  }

  /**
   * Replaces a segment by its slice from an offset, and the offset by 0, which saves the loop an
   * addition and a register.
   */
  void rebase(Class<?> exact, int segment, int offset) {
    cast(exact, segment, segment);
    code.aload(segment).lload(offset);
    code.invokeinterface(SEGMENT, "asSlice", MethodTypeDesc.of(SEGMENT, CD_long));
    code.astore(segment).lconst_0().lstore(offset);
  }

  private void cast(Class<?> exact, int parameter, int local) {
    constant(exact, Class.class);
    code.aload(parameter).invokevirtual(CD_Class, "cast", MethodTypeDesc.of(CD_Object, CD_Object));
    code.checkcast(SEGMENT).astore(local);
  }

  /**
   * Has the following moves work on slices that hold just the next items. The JIT drops the slices,
   * and checks each once in place of every access, which it fails to do for a loop that starts at a
   * variable offset.
   */
  void narrowTo(int items) {
    Pattern pattern = job.pattern;
    long memoryLast = (items - 1) * pattern.memoryStrideBytes;
    long packedLast = (items - 1) * pattern.packedStrideBytes;
    narrow(
        pattern.lowBytes() + Math.min(0, memoryLast),
        pattern.spanBytes() + Math.abs(memoryLast),
        pattern.packedLowBytes() + Math.min(0, packedLast),
        pattern.packedSpanBytes() + Math.abs(packedLast));
  }

  /** Does what {@link #narrowTo} does, for any stretch on each side. */
  void narrow(long memoryOffset, long memoryBytes, long packedOffset, long packedBytes) {
    slice(memory, inMemory, memoryOffset, memoryBytes);
    slice(packed, inPacked, packedOffset, packedBytes);
  }

  private void slice(int segment, int offset, long lowBytes, long sizeBytes) {
    code.aload(segment).lload(offset).loadConstant(lowBytes).ladd().loadConstant(sizeBytes);
    code.invokeinterface(SEGMENT, "asSlice", MethodTypeDesc.of(SEGMENT, CD_long, CD_long));
    code.astore(segment).loadConstant(-lowBytes).lstore(offset);
  }

  /** Pushes a value that the JIT treats as a constant. */
  void constant(Object value, Class<?> type) {
    constants.load(code, value, type);
  }

  /** Pushes a negative int if this many bytes from the item's place pass the end of memory. */
  void compareRoom(long reachBytes) {
    code.aload(memory).invokeinterface(SEGMENT, "byteSize", MethodTypeDesc.of(CD_long));
    code.loadConstant(reachBytes).lsub().lload(inMemory).lcmp();
  }

  /** Pushes the source segment and an offset in it. */
  void source(long memoryOffset, long packedOffset) {
    segment(job.pack);
    offset(job.pack, memoryOffset, packedOffset);
  }

  /** Pushes the target segment and an offset in it. */
  void target(long memoryOffset, long packedOffset) {
    segment(!job.pack);
    offset(!job.pack, memoryOffset, packedOffset);
  }

  private void segment(boolean ofMemory) {
    code.aload(ofMemory ? memory : packed);
  }

  private void offset(boolean ofMemory, long memoryOffset, long packedOffset) {
    code.lload(ofMemory ? inMemory : inPacked);
    code.loadConstant(ofMemory ? memoryOffset : packedOffset).ladd();
    if (shift != UNSHIFTED) {
      code.iload(shift).i2l().loadConstant(ofMemory ? memoryUnitBytes : packedUnitBytes);
      code.lmul().ladd();
    }
  }

  /** Loops over a move, advancing on both sides. */
  void repeat(int turns, long memoryStepBytes, long packedStepBytes, Runnable move) {
    int turn = code.allocateLocal(TypeKind.INT);
    code.iconst_0().istore(turn);
    Label start = code.newBoundLabel();
    shifted(turn, memoryStepBytes, packedStepBytes, move);
    code.iinc(turn, 1).iload(turn).loadConstant(turns).if_icmplt(start);
  }

  /** Emits a move that lies further on both sides, by the units that an int variable counts. */
  void shifted(int local, long memoryUnitBytes, long packedUnitBytes, Runnable move) {
    shift = local;
    this.memoryUnitBytes = memoryUnitBytes;
    this.packedUnitBytes = packedUnitBytes;
    move.run();
    shift = UNSHIFTED;
  }

  /** Returns the slot of the int that holds a ragged item's length. */
  int lengthLocal() {
    return length;
  }

  int swapBytes() {
    return job.pattern.swapBytes;
  }

  /** Returns the class of the source's or the target's segments. */
  Class<?> segmentClass(boolean ofSource) {
    return ofSource == job.pack ? job.memoryClass : job.packedClass;
  }

  /** Copies a power of two of bytes, with a vector if they are more than a word. */
  void move(long memoryOffset, long packedOffset, int bytes) {
    if (bytes <= Long.BYTES) {
      scalarMove(memoryOffset, packedOffset, bytes);
    } else {
      VectorEmitter.move(this, memoryOffset, packedOffset, bytes);
    }
  }

  void bulkMove(long memoryOffset, long packedOffset, long lengthBytes) {
    source(memoryOffset, packedOffset);
    target(memoryOffset, packedOffset);
    code.loadConstant(lengthBytes).invokestatic(SEGMENT, "copy", BULK_COPY, true);
  }

  /** Copies all of a ragged item. */
  void bulkMoveOfLength() {
    source(0, 0);
    target(0, 0);
    code.iload(length).i2l().invokestatic(SEGMENT, "copy", BULK_COPY, true);
  }

  /** Copies 1, 2, 4 or 8 bytes; always 8 if the job swaps. */
  private void scalarMove(long memoryOffset, long packedOffset, int bytes) {
    store(
        memoryOffset,
        packedOffset,
        bytes,
        () -> {
          load(memoryOffset, packedOffset, bytes);
          if (swapBytes() > 1) {
            swapWord();
          }
        });
  }

  /** Pushes 1, 2 or 4 bytes of the source as an int, or 8 as a long. */
  void load(long memoryOffset, long packedOffset, int bytes) {
    Scalar scalar = Scalar.of(bytes);
    segment(job.pack);
    constant(scalar.layout, scalar.layoutType);
    offset(job.pack, memoryOffset, packedOffset);
    ClassDesc layout = Constants.describe(scalar.layoutType);
    code.invokeinterface(SEGMENT, "get", MethodTypeDesc.of(scalar.value, layout, CD_long));
  }

  /** Stores to the target what {@code value} pushes, which is as {@link #load} would push it. */
  void store(long memoryOffset, long packedOffset, int bytes, Runnable value) {
    Scalar scalar = Scalar.of(bytes);
    segment(!job.pack);
    constant(scalar.layout, scalar.layoutType);
    offset(!job.pack, memoryOffset, packedOffset);
    value.run();
    ClassDesc layout = Constants.describe(scalar.layoutType);
    code.invokeinterface(SEGMENT, "set", MethodTypeDesc.of(CD_void, layout, CD_long, scalar.value));
  }

  private void swapWord() {
    var type = MethodTypeDesc.of(CD_long, CD_long);
    switch (swapBytes()) {
      case Short.BYTES -> code.invokestatic(Constants.describe(Swaps.class), "shorts", type);
      case Integer.BYTES -> code.invokestatic(Constants.describe(Swaps.class), "ints", type);
      default -> code.invokestatic(Constants.describe(Long.class), "reverseBytes", type);
    }
  }

  private record Scalar(ValueLayout layout, Class<?> layoutType, ClassDesc value) {
    static Scalar of(int bytes) {
      return switch (bytes) {
        case 1 -> new Scalar(ValueLayout.JAVA_BYTE, ValueLayout.OfByte.class, CD_byte);
        case 2 -> new Scalar(ValueLayout.JAVA_SHORT_UNALIGNED, ValueLayout.OfShort.class, CD_short);
        case 4 -> new Scalar(ValueLayout.JAVA_INT_UNALIGNED, ValueLayout.OfInt.class, CD_int);
        default -> new Scalar(ValueLayout.JAVA_LONG_UNALIGNED, ValueLayout.OfLong.class, CD_long);
      };
    }
  }
}
