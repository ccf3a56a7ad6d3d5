package io.hyperslab.tools;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.internal.arrays.chunk.Boxes;
import io.hyperslab.internal.arrays.chunk.ChunkWalk;
import io.hyperslab.internal.storage.Futures;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Variable;
import java.io.Closeable;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Optional;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.FutureTask;

/** Reads a variable in row-major order, by whole bands of chunks so that each is decoded once. */
final class Bands {
  static final long BLOCK_BYTES = 1 << 20;

  /** Larger bands are read in parts, and each part decodes the chunks again. */
  private static final long MAX_BAND_BYTES = 512 << 20;

  /** Larger bands do not get a second buffer. */
  private static final long MAX_OVERLAPPED_BYTES = 32 << 20;

  /** Takes the next values, which it must not keep. */
  @FunctionalInterface
  interface Sink {
    void accept(Slab values) throws IOException;
  }

  private Bands() {}

  /** Hands over all of a variable of numbers or characters, in pieces of at most a given size. */
  static void read(ArrayFile file, Variable variable, long pieceBytes, Sink sink)
      throws IOException {
    read(file, variable, pieceBytes, sink, false);
  }

  /** As {@link #read}, but a helper may feed the sink one band while the caller reads the next. */
  static void readAhead(ArrayFile file, Variable variable, long pieceBytes, Sink sink)
      throws IOException {
    read(file, variable, pieceBytes, sink, true);
  }

  private static void read(
      ArrayFile file, Variable variable, long pieceBytes, Sink sink, boolean mayOverlap)
      throws IOException {
    Primitive element = variable.type().primitive().orElseThrow();
    Shape shape = file.shape(variable);
    // From an address each read costs a round trip, so small blocks would wait most of the time.
    boolean isAddress = file.location().filter(place -> place.path().isEmpty()).isPresent();
    Shape band =
        isAddress && variable.encoding().chunk().isEmpty()
            ? Boxes.stretch(shape, 16 * BLOCK_BYTES / element.sizeBytes())
            : band(shape, variable, element.sizeBytes(), MAX_BAND_BYTES);
    long blockBytes = band.elementCount() * element.sizeBytes();
    boolean overlaps =
        mayOverlap
            && !variable.encoding().filters().isEmpty()
            && blockBytes <= MAX_OVERLAPPED_BYTES
            && band.elementCount() < shape.elementCount()
            && !file.hints().get("h5_threads").orElse("1").equals("1");
    // Closing a shared arena is slow, and a file may hold a great many small variables.
    try (Arena arena =
        overlaps || blockBytes > BLOCK_BYTES ? Arena.ofShared() : Arena.ofConfined()) {
      MemorySegment block = arena.allocate(blockBytes, Long.BYTES);
      MemorySegment other = overlaps ? arena.allocate(blockBytes, Long.BYTES) : block;
      Feeding earlier = null;
      for (var bands = new ChunkWalk(shape.whole(), band); bands.next(); ) {
        Region region = bands.inRegion();
        Slab values = element.over(block, 0, region.elementCount());
        try (Feeding _ = earlier) {
          file.read(variable, region, values);
        }
        if (overlaps) {
          earlier = new Feeding(values, pieceBytes, sink);
          MemorySegment used = block;
          block = other;
          other = used;
        } else {
          feed(values, pieceBytes, sink);
        }
      }
      if (earlier != null) {
        earlier.close();
      }
    }
  }

  private static void feed(Slab values, long pieceBytes, Sink sink) throws IOException {
    for (long at = 0; at < values.sizeBytes(); at += pieceBytes) {
      sink.accept(values.slice(at, Math.min(pieceBytes, values.sizeBytes() - at)));
    }
  }

  /** A band on its way to the sink. If the common pool is busy, closing does the work. */
  private static final class Feeding implements Closeable {
    private final FutureTask<Boolean> task;

    Feeding(Slab values, long pieceBytes, Sink sink) {
      task =
          new FutureTask<>(() -> {
            feed(values, pieceBytes, sink);
            return true;
          });
      ForkJoinPool.commonPool().execute(task);
    }

    @Override
    public void close() throws IOException {
      task.run();
      Futures.await(task);
    }
  }

  /** Cuts a variable into blocks that follow each other, of at most {@code mostBytes}. */
  static Shape band(Shape shape, Variable variable, long elementBytes, long mostBytes) {
    Optional<Shape> chunk = variable.encoding().chunk();
    if (chunk.isEmpty()) {
      return Boxes.stretch(shape, BLOCK_BYTES / elementBytes);
    }
    long[] band = shape.lengths();
    for (int axis = 0; axis < band.length; axis++) {
      band[axis] = Math.min(band[axis], chunk.get().length(axis));
      if (band[axis] > 1) {
        break;
      }
    }
    return Shape.of(band).elementCount() > mostBytes / elementBytes
        ? Boxes.stretch(shape, mostBytes / elementBytes)
        : Boxes.ofUnits(
            shape, Shape.of(band), Math.min(mostBytes, 16 * BLOCK_BYTES) / elementBytes);
  }
}
