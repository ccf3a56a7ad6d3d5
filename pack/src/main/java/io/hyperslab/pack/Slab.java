package io.hyperslab.pack;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import io.hyperslab.pack.plan.Exact;
import io.hyperslab.pack.plan.Plan;
import io.hyperslab.pack.plan.Signature;
import java.lang.foreign.MemorySegment;
import java.nio.Buffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.LinkedHashSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Typed data in memory: what every transfer reads or writes. Its bytes, in the order of its
 * datatype, form its <em>packed stream</em>.
 *
 * <p>A slab borrows its memory and is immutable; any thread that may touch the memory may use it.
 * Every call checks ranges, lifetimes and writability before it moves a byte, and stores to no gap.
 * A source and a target must not overlap.
 */
public final class Slab {
  private static final ByteOrder NATIVE = ByteOrder.nativeOrder();

  private final MemorySegment memory;
  private final long baseBytes;
  private final Plan plan;
  private final Signature signature;
  private final @Nullable Primitive element;

  /** The position in the signature of the plan's first byte. */
  private final long phaseBytes;

  /** The range of the plan's packed stream that this slab covers. */
  private final long fromByte;

  private final long sizeBytes;

  /** If present, the slab consists of these, and has no memory or plan of its own. */
  private final @Nullable Parts parts;

  Slab(MemorySegment memory, long baseBytes, Typemap type, long phaseBytes) {
    this.memory = Objects.requireNonNull(memory);
    this.baseBytes = baseBytes;
    this.plan = type.plan();
    this.signature = type.signature();
    this.element = type.element();
    this.phaseBytes = phaseBytes;
    this.fromByte = 0;
    this.sizeBytes = plan.sizeBytes();
    this.parts = null;
  }

  private Slab(
      Slab like,
      long fromByte,
      long sizeBytes,
      @Nullable Primitive element,
      @Nullable Parts parts) {
    this.memory = like.memory;
    this.baseBytes = like.baseBytes;
    this.plan = like.plan;
    this.signature = like.signature;
    this.element = element;
    this.phaseBytes = like.phaseBytes;
    this.fromByte = fromByte;
    this.sizeBytes = sizeBytes;
    this.parts = parts;
  }

  /** Returns all of a segment, as {@code BYTE}. */
  public static Slab of(MemorySegment memory) {
    return Primitive.BYTE.over(memory, 0, memory.byteSize());
  }

  /** Returns all of an array, as {@code BYTE}. */
  public static Slab of(byte[] array) {
    return Primitive.BYTE.over(array);
  }

  /** Returns all of an array, as {@code INT16}. */
  public static Slab of(short[] array) {
    return Primitive.INT16.over(array);
  }

  /** Returns all of an array, as {@code INT32}. */
  public static Slab of(int[] array) {
    return Primitive.INT32.over(array);
  }

  /** Returns all of an array, as {@code INT64}. */
  public static Slab of(long[] array) {
    return Primitive.INT64.over(array);
  }

  /** Returns all of an array, as {@code FLOAT32}. */
  public static Slab of(float[] array) {
    return Primitive.FLOAT32.over(array);
  }

  /** Returns all of an array, as {@code FLOAT64}. */
  public static Slab of(double[] array) {
    return Primitive.FLOAT64.over(array);
  }

  /**
   * Returns a buffer's elements from its position to its limit, neither of which changes. A byte
   * buffer is {@code BYTE}; any other must be in native byte order.
   */
  public static Slab of(Buffer buffer) {
    Primitive element =
        switch (buffer) {
          case ShortBuffer b -> inNativeOrder(b.order(), Primitive.INT16);
          case CharBuffer b -> inNativeOrder(b.order(), Primitive.UINT16);
          case IntBuffer b -> inNativeOrder(b.order(), Primitive.INT32);
          case LongBuffer b -> inNativeOrder(b.order(), Primitive.INT64);
          case FloatBuffer b -> inNativeOrder(b.order(), Primitive.FLOAT32);
          case DoubleBuffer b -> inNativeOrder(b.order(), Primitive.FLOAT64);
          default -> Primitive.BYTE;
        };
    return element.over(MemorySegment.ofBuffer(buffer));
  }

  private static Primitive inNativeOrder(ByteOrder order, Primitive element) {
    if (!order.equals(NATIVE)) {
      throw new IllegalArgumentException(
          "the buffer is " + order + "; view a ByteBuffer that has ByteOrder.nativeOrder()");
    }
    return element;
  }

  /** Returns the slabs' packed streams one after another. They may lie in separate allocations. */
  public static Slab concat(Slab... slabs) {
    Slab[] leaves = Parts.leavesOf(slabs);
    if (leaves.length <= 1) {
      return leaves.length == 1 ? leaves[0] : slabs.length > 0 ? slabs[0] : of(MemorySegment.NULL);
    }
    Primitive element = leaves[0].element;
    long sizeBytes = 0;
    for (Slab leaf : leaves) {
      element = leaf.element == element ? element : null;
      sizeBytes = Exact.plus(sizeBytes, leaf.sizeBytes);
    }
    return new Slab(leaves[0], 0, sizeBytes, element, new Parts(leaves));
  }

  /** Returns the length of the packed stream. */
  public long sizeBytes() {
    return sizeBytes;
  }

  /** Returns the primitive that the data is made of, if there is only one. */
  public Optional<Primitive> primitive() {
    return element == null ? Optional.empty() : element.primitive();
  }

  /** Returns the data as one segment, if it lies in memory just as it is packed. */
  public Optional<MemorySegment> contiguous() {
    if (sizeBytes == 0) {
      return Optional.of(memory.asSlice(0, 0));
    }
    long offsetBytes = parts == null ? plan.runOffsetBytes(fromByte, sizeBytes) : Plan.SCATTERED;
    return offsetBytes == Plan.SCATTERED
        ? Optional.empty()
        : Optional.of(memory.asSlice(baseBytes + offsetBytes, sizeBytes));
  }

  /** Returns whether any of the memory is read-only. */
  public boolean isReadOnly() {
    return parts == null ? memory.isReadOnly() : parts.isReadOnly();
  }

  /** Returns whether all of the memory still exists, which it does until its arena is closed. */
  public boolean isAlive() {
    return parts == null ? memory.scope().isAlive() : parts.isAlive();
  }

  /** Returns whether a thread may touch all of the memory, which confined memory forbids. */
  public boolean isAccessibleBy(Thread thread) {
    return parts == null ? memory.isAccessibleBy(thread) : parts.isAccessibleBy(thread);
  }

  /**
   * Returns whether a byte of this slab's data is also a byte of the other's. Gaps do not count, so
   * two columns of a matrix do not overlap. Two mappings of one file count as different memory.
   */
  public boolean overlaps(Slab other) {
    return Overlaps.between(this, other);
  }

  /** Returns whether a byte of memory occurs twice in the packed stream. */
  public boolean overlapsItself() {
    return Overlaps.within(this);
  }

  /** Returns whether both are the same bytes of memory in the same order, whatever their types. */
  @SuppressWarnings("ReferenceEquality")
  public boolean coincidesWith(Slab other) {
    if (this == other || sizeBytes != other.sizeBytes) {
      return this == other;
    }
    for (long done = 0; done < sizeBytes; ) {
      Slab ours = leafAt(done);
      Slab theirs = other.leafAt(done);
      long ourByte = done - leafStart(done);
      long theirByte = done - other.leafStart(done);
      long length = Math.min(ours.sizeBytes - ourByte, theirs.sizeBytes - theirByte);
      if (!Overlaps.coincide(ours.part(ourByte, length), theirs.part(theirByte, length))) {
        return false;
      }
      done += length;
    }
    return true;
  }

  private Slab part(long from, long length) {
    return length == sizeBytes ? this : slice(from, length);
  }

  /**
   * Names the kernels that pack this slab into such a buffer in native order. For people to read.
   */
  public String packKernel(MemorySegment target) {
    return kernels(true, target);
  }

  /** Names the kernels that unpack this slab from such a buffer in native order. */
  public String unpackKernel(MemorySegment source) {
    return kernels(false, source);
  }

  private String kernels(boolean pack, MemorySegment packed) {
    Set<String> names = new LinkedHashSet<>();
    for (Slab leaf : Parts.leavesOf(new Slab[] {this})) {
      leaf.plan.nameKernels(pack, leaf.memory, packed, names);
    }
    return String.join("; ", names);
  }

  /**
   * Returns the same bytes, taken as elements of one primitive. That decides how they are swapped.
   *
   * @throws IllegalArgumentException unless each concatenated part holds whole elements
   */
  public Slab typedAs(Primitive primitive) {
    if (parts != null) {
      return concat(parts.typedAs(primitive));
    }
    Checks.whole(sizeBytes, primitive);
    Typemap type = Typemap.of(primitive).with(plan, 0, Bounds.NONE);
    long phase = -fromByte & (primitive.sizeBytes() - 1);
    return new Slab(memory, baseBytes, type, phase).slice(fromByte, sizeBytes);
  }

  /** Returns a view of part of the packed stream, which may begin or end inside an element. */
  public Slab slice(long fromPackedByte, long lengthBytes) {
    Checks.range(fromPackedByte, lengthBytes, sizeBytes, "a slab");
    if (parts != null && lengthBytes > 0) {
      return concat(parts.slices(fromPackedByte, lengthBytes));
    }
    return new Slab(
        this, lengthBytes > 0 ? fromByte + fromPackedByte : 0, lengthBytes, element, null);
  }

  /**
   * Packs everything at a running position, as MPI_Pack does.
   *
   * @return the position after the packed bytes
   */
  public long pack(MemorySegment target, long positionBytes, ByteOrder order) {
    pack(0, target, positionBytes, sizeBytes, order);
    return positionBytes + sizeBytes;
  }

  /**
   * Unpacks everything from a running position, as MPI_Unpack does.
   *
   * @return the position after the packed bytes
   */
  public long unpack(MemorySegment source, long positionBytes, ByteOrder order) {
    unpack(0, source, positionBytes, sizeBytes, order);
    return positionBytes + sizeBytes;
  }

  /** Copies any range of the packed stream to a buffer in a byte order, without allocating. */
  public void pack(
      long fromPackedByte,
      MemorySegment target,
      long targetOffsetBytes,
      long lengthBytes,
      ByteOrder order) {
    check(true, fromPackedByte, target, targetOffsetBytes, lengthBytes);
    if (isPlainWord(lengthBytes, order)) {
      long word = memory.get(JAVA_LONG_UNALIGNED, baseBytes + fromByte + fromPackedByte);
      target.set(JAVA_LONG_UNALIGNED, targetOffsetBytes, word);
    } else {
      move(true, fromPackedByte, target, targetOffsetBytes, lengthBytes, !order.equals(NATIVE));
    }
  }

  /** Fills any range of the packed stream from a buffer in a byte order, without allocating. */
  public void unpack(
      long fromPackedByte,
      MemorySegment source,
      long sourceOffsetBytes,
      long lengthBytes,
      ByteOrder order) {
    check(false, fromPackedByte, source, sourceOffsetBytes, lengthBytes);
    if (isPlainWord(lengthBytes, order)) {
      long word = source.get(JAVA_LONG_UNALIGNED, sourceOffsetBytes);
      memory.set(JAVA_LONG_UNALIGNED, baseBytes + fromByte + fromPackedByte, word);
    } else {
      move(false, fromPackedByte, source, sourceOffsetBytes, lengthBytes, !order.equals(NATIVE));
    }
  }

  /** One long or double, for which a load and a store cost far less than the way to a copy. */
  private boolean isPlainWord(long lengthBytes, ByteOrder order) {
    return lengthBytes == Long.BYTES && parts == null && plan.isRun() && order.equals(NATIVE);
  }

  /** Copies one slab's packed stream to another of the same size. */
  public static void copy(Slab source, Slab target) {
    copy(source, NATIVE, target, NATIVE);
  }

  /**
   * Copies between slabs of the same size whose memory holds these byte orders. If they differ, the
   * swap follows the primitives of the side that is not in native order.
   */
  public static void copy(Slab source, ByteOrder sourceOrder, Slab target, ByteOrder targetOrder) {
    if (source.sizeBytes != target.sizeBytes) {
      throw new IllegalArgumentException(
          "the source holds %d bytes, but the target %d"
              .formatted(source.sizeBytes, target.sizeBytes));
    }
    source.requireUsable(0, source.sizeBytes, false);
    target.requireUsable(0, target.sizeBytes, true);
    boolean swap = !sourceOrder.equals(Objects.requireNonNull(targetOrder));
    boolean sourceTyped = !sourceOrder.equals(NATIVE);
    for (long done = 0; done < source.sizeBytes; ) {
      Slab from = source.leafAt(done);
      Slab to = target.leafAt(done);
      long read = done - source.leafStart(done);
      long written = done - target.leafStart(done);
      long length = Math.min(from.sizeBytes - read, to.sizeBytes - written);
      LeafCopies.copy(from, read, to, written, length, swap, sourceTyped);
      done += length;
    }
  }

  private void check(boolean pack, long from, MemorySegment packed, long at, long length) {
    Checks.range(from, length, sizeBytes, "a slab");
    Checks.range(at, length, packed.byteSize(), "a buffer");
    Checks.usable(packed, pack);
    requireUsable(from, length, !pack);
  }

  private void requireUsable(long from, long length, boolean written) {
    if (parts == null) {
      Checks.usable(memory, written && length > 0);
    } else if (length > 0) {
      parts.requireUsable(from, length, written);
    }
  }

  private void move(
      boolean pack, long from, MemorySegment packed, long at, long length, boolean swap) {
    if (length == 0) {
      return;
    }
    if (parts == null) {
      LeafCopies.move(this, pack, from, packed, at, length, swap);
    } else {
      parts.move(pack, from, packed, at, length, swap);
    }
  }

  private Slab leafAt(long packedByte) {
    return parts == null ? this : parts.leaf(parts.indexAt(packedByte));
  }

  private long leafStart(long packedByte) {
    return parts == null ? 0 : parts.start(parts.indexAt(packedByte));
  }

  MemorySegment memory() {
    return memory;
  }

  Plan plan() {
    return plan;
  }

  Signature signature() {
    return signature;
  }

  long phaseBytes() {
    return phaseBytes;
  }

  long baseBytes() {
    return baseBytes;
  }

  /** Where the plan's offset 0 lies: an address, or on the heap an offset in the array. */
  long baseAddress() {
    return memory.address() + baseBytes;
  }

  long fromByte() {
    return fromByte;
  }

  @Nullable Parts parts() {
    return parts;
  }

  @Override
  public String toString() {
    return "%d bytes of %s in %s"
        .formatted(
            sizeBytes,
            element == null ? "mixed primitives" : element,
            parts == null ? plan : parts.count() + " parts");
  }
}
