package io.hyperslab.pack;

import io.hyperslab.pack.plan.Exact;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.util.Optional;

/**
 * A description of typed data in memory, with the constructors and the meaning of MPI's datatypes.
 *
 * <p>Datatypes are immutable values that any thread may use, and are cheap to build. They hold no
 * memory: {@link #over} binds one to a segment. Constructors copy their array arguments, and throw
 * {@link IllegalArgumentException} for a negative count, a size or bound that overflows a {@code
 * long}, or nesting deeper than {@link #MAX_DEPTH}.
 */
public sealed interface Datatype permits Primitive, Typemap {
  /** The deepest nesting of constructors. */
  int MAX_DEPTH = 128;

  /** Returns {@code count} items, each one extent after the last. */
  static Datatype contiguous(long count, Datatype type) {
    Typemap inner = Typemap.of(type);
    return inner.times(count).named("contiguous", count, type);
  }

  /** Returns {@code count} blocks of items, whose starts are {@code stride} extents apart. */
  static Datatype vector(long count, long blockLength, long stride, Datatype type) {
    long strideBytes = count > 1 ? Exact.times(stride, type.extentBytes()) : 0;
    Typemap blocks = Typemap.of(type).times(blockLength).repeated(count, strideBytes);
    return blocks.named("vector", count, blockLength, stride, type);
  }

  /** As {@link #vector}, with the stride in bytes. */
  static Datatype hvector(long count, long blockLength, long strideBytes, Datatype type) {
    Typemap blocks = Typemap.of(type).times(blockLength).repeated(count, strideBytes);
    return blocks.named("hvector", count, blockLength, strideBytes, type);
  }

  /** Returns blocks of these lengths, at displacements counted in extents. */
  static Datatype indexed(long[] blockLengths, long[] displacements, Datatype type) {
    return Blocks.indexed(blockLengths, displacements, type.extentBytes(), Typemap.of(type))
        .named("indexed", blockLengths, displacements, type);
  }

  /** As {@link #indexed}, with displacements in bytes. */
  static Datatype hindexed(long[] blockLengths, long[] displacementsBytes, Datatype type) {
    return Blocks.indexed(blockLengths, displacementsBytes, 1, Typemap.of(type))
        .named("hindexed", blockLengths, displacementsBytes, type);
  }

  /** Returns blocks of one length, at displacements counted in extents. */
  static Datatype indexedBlock(long blockLength, long[] displacements, Datatype type) {
    Typemap blocks = Typemap.of(type).times(blockLength).at(displacements, type.extentBytes());
    return blocks.named("indexedBlock", blockLength, displacements, type);
  }

  /** As {@link #indexedBlock}, with displacements in bytes. */
  static Datatype hindexedBlock(long blockLength, long[] displacementsBytes, Datatype type) {
    Typemap blocks = Typemap.of(type).times(blockLength).at(displacementsBytes, 1);
    return blocks.named("hindexedBlock", blockLength, displacementsBytes, type);
  }

  /** Returns blocks that each have their own type. The extent is padded as a C struct's is. */
  static Datatype struct(long[] blockLengths, long[] displacementsBytes, Datatype... types) {
    return Blocks.struct(blockLengths, displacementsBytes, types)
        .named("struct", blockLengths, displacementsBytes, types);
  }

  /** Returns a region of a row-major array. The extent is the whole array's. */
  static Datatype subarray(Datatype element, Shape array, Region region) {
    return subarray(element, array, region, Order.C);
  }

  /** Returns a region of an array. The extent is the whole array's. */
  static Datatype subarray(Datatype element, Shape array, Region region, Order order) {
    return ArrayTypes.subarray(Typemap.of(element), array, region, order)
        .named("subarray", element, array, region, order);
  }

  /**
   * Returns one rank's share of an array that is dealt out over a grid of ranks, numbered with the
   * last axis fastest. A block length of 0 is the default: an even split for {@code BLOCK}, and 1
   * for {@code CYCLIC}. The extent is the whole array's.
   */
  static Datatype darray(
      int ranks,
      int rank,
      Shape array,
      Distribution[] distributions,
      long[] blockLengths,
      Shape grid,
      Order order,
      Datatype element) {
    if (grid.elementCount() != ranks) {
      throw new IllegalArgumentException("grid %s does not hold %d ranks".formatted(grid, ranks));
    }
    Typemap inner = Typemap.of(element);
    return ArrayTypes.darray(inner, array, distributions, blockLengths, grid, rank, order)
        .named("darray", ranks, rank, array, distributions, blockLengths, grid, order, element);
  }

  /** Returns the same data with other bounds, which set the step between successive items. */
  static Datatype resized(long lowerBoundBytes, long extentBytes, Datatype type) {
    Typemap inner = Typemap.of(type).resized(lowerBoundBytes, extentBytes);
    return inner.named("resized", lowerBoundBytes, extentBytes, type);
  }

  /**
   * Returns the values of a memory layout, without its padding; the extent is the layout's size. A
   * union is untyped bytes. Values must be in native byte order: give the order when copying.
   */
  static Datatype of(MemoryLayout layout) {
    return LayoutTypes.of(layout, 0);
  }

  /**
   * Returns a datatype equal to the one that {@link #encode} was called on.
   *
   * @throws IllegalArgumentException if the bytes are not an encoded datatype
   */
  static Datatype decode(byte[] bytes) {
    return TypeCodec.decode(bytes);
  }

  /** Returns the bytes of data in one item, which is also its packed size. */
  long sizeBytes();

  /** Returns the packed size of {@code count} items. */
  default long packedSizeBytes(long count) {
    return Exact.times(Checks.notNegative(count, "a count"), sizeBytes());
  }

  /** Returns where an item begins, for the purpose of placing items side by side. */
  default long lowerBoundBytes() {
    return Typemap.of(this).bounds().lowerBytes();
  }

  /** Returns the step from one item to the next, which can be negative. */
  default long extentBytes() {
    return Typemap.of(this).bounds().extentBytes();
  }

  /** Returns the offset of the lowest byte of data. */
  default long trueLowerBoundBytes() {
    Typemap map = Typemap.of(this);
    return map.originBytes() + map.plan().lowBytes();
  }

  /** Returns the span from the lowest byte of data to just past the highest. */
  default long trueExtentBytes() {
    return Typemap.of(this).plan().spanBytes();
  }

  /**
   * Returns the number of contiguous runs in one item, without walking them. Runs that touch across
   * two blocks may count as two.
   */
  default long runCount() {
    return sizeBytes() == 0 ? 0 : Typemap.of(this).plan().runCount();
  }

  /**
   * Returns whether each packed byte of one item lies above the one before, as a file view demands.
   * It does not walk the runs.
   */
  default boolean isAscending() {
    return Typemap.of(this).plan().isAscending();
  }

  /** Returns the primitive that this type is made of, if there is only one. */
  default Optional<Primitive> primitive() {
    return Optional.ofNullable(Typemap.of(this).element());
  }

  /**
   * Binds one item at byte 0 of the memory, however many would fit; for more, give {@link
   * #over(MemorySegment, long, long) a count}. Only a {@link Primitive} is repeated to cover all of
   * the memory, which must then hold a whole number of them.
   */
  default Slab over(MemorySegment memory) {
    if (!(this instanceof Primitive)) {
      return over(memory, 0, 1);
    }
    Checks.whole(memory.byteSize(), this);
    return over(memory, 0, memory.byteSize() / sizeBytes());
  }

  /**
   * Binds {@code count} items, with the first one's byte 0 at {@code offsetBytes}. Only the data
   * must lie in the memory; the offset itself need not.
   *
   * @throws IndexOutOfBoundsException if some data would lie outside the memory
   */
  default Slab over(MemorySegment memory, long offsetBytes, long count) {
    return Binding.within(Typemap.of(this), count, memory, offsetBytes);
  }

  /**
   * Binds a range of one item's packed stream, with the item's byte 0 at {@code offsetBytes}. Only
   * that range's data must lie in the memory, which may so be a window on a larger layout.
   *
   * @throws IndexOutOfBoundsException if some of it would lie outside the memory
   */
  default Slab partOver(
      MemorySegment memory, long offsetBytes, long fromPackedByte, long lengthBytes) {
    return Binding.part(Typemap.of(this), memory, offsetBytes, fromPackedByte, lengthBytes);
  }

  /** As {@link #over(MemorySegment)}, on an array. */
  default Slab over(byte[] array) {
    return over(MemorySegment.ofArray(array));
  }

  /** As {@link #over(MemorySegment)}, on an array. */
  default Slab over(short[] array) {
    return over(MemorySegment.ofArray(array));
  }

  /** As {@link #over(MemorySegment)}, on an array. */
  default Slab over(int[] array) {
    return over(MemorySegment.ofArray(array));
  }

  /** As {@link #over(MemorySegment)}, on an array. */
  default Slab over(long[] array) {
    return over(MemorySegment.ofArray(array));
  }

  /** As {@link #over(MemorySegment)}, on an array. */
  default Slab over(float[] array) {
    return over(MemorySegment.ofArray(array));
  }

  /** As {@link #over(MemorySegment)}, on an array. */
  default Slab over(double[] array) {
    return over(MemorySegment.ofArray(array));
  }

  /**
   * Binds {@code count} items whose displacements count from an address: 0 if they are absolute
   * addresses, as with MPI_BOTTOM. The base is never touched. The data may be spread over several
   * off-heap allocations, whose bounds and lifetimes stay checked.
   *
   * @throws IndexOutOfBoundsException if some element lies in none of the allocations
   */
  default Slab overAddresses(long baseAddress, long count, MemorySegment... allocations) {
    return Binding.across(Typemap.of(this), count, baseAddress, allocations);
  }

  /** Visits the longest contiguous runs that hold a range of the packed stream of some items. */
  default void forEachRun(long count, long fromPackedByte, long lengthBytes, RunVisitor visitor) {
    Typemap items = Typemap.of(this).times(count);
    Checks.range(fromPackedByte, lengthBytes, items.sizeBytes(), "a packed stream");
    RunJoiner joiner = new RunJoiner(visitor);
    if (lengthBytes > 0) {
      items.plan().visit(items.originBytes(), fromPackedByte, lengthBytes, joiner);
    }
    joiner.flush();
  }

  /** Returns where a byte of one item's packed stream lies. */
  default long offsetBytesOf(long packedByte) {
    Typemap type = Typemap.of(this);
    Checks.range(packedByte, 1, type.sizeBytes(), "a packed stream");
    return type.originBytes() + type.plan().runOffsetBytes(packedByte, 1);
  }

  /**
   * Counts the bytes that lie below an offset, in a range of one item's packed stream. The range's
   * bytes must ascend, as all do if the type {@link #isAscending}.
   *
   * @deprecated It serves the library's own storage. {@link #forEachRun} and {@link #offsetBytesOf}
   *     tell programs where bytes lie.
   */
  @Deprecated(since = "0.2")
  default long bytesBelow(long offsetBytes, long fromPackedByte, long lengthBytes) {
    Typemap type = Typemap.of(this);
    Checks.range(fromPackedByte, lengthBytes, type.sizeBytes(), "a packed stream");
    if (lengthBytes == 0) {
      return 0;
    }
    long lowBytes = trueLowerBoundBytes();
    long offset =
        Math.clamp(offsetBytes, lowBytes, lowBytes + trueExtentBytes()) - type.originBytes();
    return type.plan().firstByteFrom(offset, fromPackedByte, fromPackedByte + lengthBytes)
        - fromPackedByte;
  }

  /** Returns a compact form for {@link #decode}, the same on every platform. */
  default byte[] encode() {
    return TypeCodec.encode(Typemap.of(this));
  }
}
