package io.hyperslab.tools;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.internal.arrays.chunk.Boxes;
import io.hyperslab.internal.arrays.chunk.ChunkWalk;
import io.hyperslab.pack.Datatype;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Numbers;
import io.hyperslab.schema.Values;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** Compares two variables of one shape, in blocks that suit the chunks of both. */
final class DiffData {
  private static final long USUAL_BLOCK_BYTES = 8 << 20;
  private static final long MAX_BLOCK_BYTES = 256 << 20;
  private static final long POINTED_TO_BYTES = 256;
  private static final int PIECE_ELEMENTS = 1 << 12;

  private final ArrayFile first;
  private final Variable one;
  private final ArrayFile second;
  private final Variable other;
  private final Shape shape;
  private final DiffTally tally;

  DiffData(ArrayFile first, Variable one, ArrayFile second, Variable other, DiffElements elements)
      throws IOException {
    this.first = first;
    this.one = one;
    this.second = second;
    this.other = other;
    shape = first.shape(one);
    tally = new DiffTally(shape, elements);
  }

  void compare(Comparison.Listener listener) throws IOException {
    if (shape.elementCount() == 0) {
      return;
    }
    long heapBytes = Runtime.getRuntime().maxMemory();
    if (one.type().primitive().isPresent()) {
      compareNumbers(block(Math.clamp(heapBytes / 4, Bands.BLOCK_BYTES, MAX_BLOCK_BYTES)));
    } else {
      // Other types come as objects on the heap, which take several times their stored size.
      Shape block = block(Math.clamp(heapBytes / 128, Bands.BLOCK_BYTES, 32 << 20));
      for (var blocks = new ChunkWalk(shape.whole(), block); blocks.next(); ) {
        Region region = blocks.inRegion();
        Values left = first.readValues(one, region);
        compare(region, 0, (int) region.elementCount(), left, second.readValues(other, region));
      }
    }
    tally.report(one.path(), listener);
  }

  private void compareNumbers(Shape block) throws IOException {
    Primitive left = one.type().primitive().orElseThrow();
    Primitive right = other.type().primitive().orElseThrow();
    // Closing a shared arena is slow, and a file may hold a great many small variables.
    boolean isLarge = block.elementCount() * elementBytes() > Bands.BLOCK_BYTES;
    try (Arena arena = isLarge ? Arena.ofShared() : Arena.ofConfined()) {
      MemorySegment ones = arena.allocate(block.elementCount() * left.sizeBytes(), Long.BYTES);
      MemorySegment others = arena.allocate(block.elementCount() * right.sizeBytes(), Long.BYTES);
      for (var blocks = new ChunkWalk(shape.whole(), block); blocks.next(); ) {
        Region region = blocks.inRegion();
        long total = region.elementCount();
        first.read(one, region, left.over(ones, 0, total));
        second.read(other, region, right.over(others, 0, total));
        for (long start = 0; start < total; start += PIECE_ELEMENTS) {
          int count = (int) Math.min(PIECE_ELEMENTS, total - start);
          MemorySegment piece = ones.asSlice(start * left.sizeBytes(), count * left.sizeBytes());
          MemorySegment otherPiece =
              others.asSlice(start * right.sizeBytes(), count * right.sizeBytes());
          if (left != right || piece.mismatch(otherPiece) >= 0) {
            compare(region, start, count, Numbers.of(left, piece), Numbers.of(right, otherPiece));
          }
        }
      }
    }
  }

  /** Compares a stretch of a region's elements, from its element {@code start} on. */
  private void compare(Region region, long start, int count, Values ones, Values others) {
    var left = new DiffElements.Column(one.type(), ones);
    var right = new DiffElements.Column(other.type(), others);
    long rowLength = region.rank() == 0 ? 1 : region.count(region.rank() - 1);
    for (int i = 0; i < count; ) {
      long position = position(region, start + i);
      long end = Math.min(count, i + rowLength - (start + i) % rowLength);
      while (i < end) {
        tally.compare(left, right, i++, position++);
      }
    }
  }

  private long position(Region region, long element) {
    long position = 0;
    long stride = 1;
    long rest = element;
    for (int axis = region.rank() - 1; axis >= 0; axis--) {
      position += (region.start(axis) + rest % region.count(axis)) * stride;
      rest /= region.count(axis);
      stride *= shape.length(axis);
    }
    return position;
  }

  private long elementBytes() {
    return Math.max(1, Math.max(elementBytes(one), elementBytes(other)));
  }

  private static long elementBytes(Variable variable) {
    return variable.type().datatype().map(Datatype::sizeBytes).orElse(POINTED_TO_BYTES);
  }

  /** Spans a chunk of each variable; if that is too large, is halved where that costs least. */
  private Shape block(long mostBytes) {
    long[] ones = chunk(one);
    long[] others = chunk(other);
    long[] block = new long[shape.rank()];
    Arrays.setAll(block, axis -> Math.max(ones[axis], others[axis]));
    while (Shape.of(block).elementCount() > Math.max(1, mostBytes / elementBytes())) {
      long[] best = block;
      double least = Double.POSITIVE_INFINITY;
      for (int axis = 0; axis < block.length; axis++) {
        long[] halved = block.clone();
        long unit = Math.min(ones[axis], others[axis]);
        long step = block[axis] > unit ? unit : 1;
        halved[axis] = Math.ceilDiv(Math.ceilDiv(block[axis], step), 2) * step;
        double cost = decodings(ones, halved) + decodings(others, halved);
        if (block[axis] > 1 && cost < least) {
          best = halved;
          least = cost;
        }
      }
      block = best;
    }
    long usual = Math.min(mostBytes, USUAL_BLOCK_BYTES) / elementBytes();
    return Boxes.ofUnits(shape, Shape.of(block), usual);
  }

  private long[] chunk(Variable variable) {
    Shape chunk = variable.encoding().chunk().orElse(null);
    long[] lengths = new long[shape.rank()];
    Arrays.setAll(
        lengths, axis -> chunk == null ? 1 : Math.min(chunk.length(axis), shape.length(axis)));
    return lengths;
  }

  /** Returns how many blocks share a chunk. */
  private static double decodings(long[] chunk, long[] block) {
    double times = 1;
    for (int axis = 0; axis < chunk.length; axis++) {
      times *= Math.ceilDiv(chunk[axis], block[axis]);
    }
    return times;
  }
}
