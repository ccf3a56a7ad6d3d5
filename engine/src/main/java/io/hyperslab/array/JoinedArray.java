package io.hyperslab.array;

import io.hyperslab.HyperslabException;
import io.hyperslab.internal.arrays.chunk.Boxes;
import io.hyperslab.internal.arrays.chunk.ChunkWalk;
import io.hyperslab.internal.arrays.span.Mosaic;
import io.hyperslab.internal.arrays.span.Pool;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Numbers;
import io.hyperslab.schema.Values;
import io.hyperslab.schema.Variable;
import java.io.Closeable;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.DoubleUnaryOperator;

/** A variable that runs through many files along one of its axes. */
final class JoinedArray extends Mosaic {
  private static final int FILES_AHEAD = Pool.MOST_IDLE / 2;

  private final Variable variable;
  private final int axis;
  private final long[] starts;
  private final boolean isDecoded;
  private final JoinFit fit;
  private final Pool<Integer, Part> parts;

  /** A box of a read, and the region of one file that fills it. */
  private record Piece(int file, Region box, Region region) {}

  /** One of the files, with those of its variables that were checked since it was opened. */
  record Part(ArrayFile file, Map<String, Source> sources) implements Closeable {
    Part(ArrayFile file) {
      this(file, new ConcurrentHashMap<>());
    }

    @Override
    public void close() throws IOException {
      file.close();
    }
  }

  JoinedArray(
      Variable variable,
      Shape shape,
      int axis,
      long[] starts,
      boolean isDecoded,
      JoinFit fit,
      Pool<Integer, Part> parts) {
    super(variable, shape);
    this.variable = variable;
    this.axis = axis;
    this.starts = starts;
    this.isDecoded = isDecoded;
    this.fit = fit;
    this.parts = parts;
  }

  @Override
  protected void cut(Region region, Pieces pieces) throws IOException {
    if (region.isEmpty()) {
      hand(new Piece(0, region.shape().whole(), region.shape().whole()), pieces);
      return;
    }
    List<Piece> all = piecesOf(region);
    // Opening an address is mostly waiting, so the next files open while one is read.
    try (ExecutorService ahead =
        fit.isRemote() && all.size() > 1 ? Executors.newVirtualThreadPerTaskExecutor() : null) {
      for (int i = 0, begun = 1; i < all.size(); i++) {
        for (; ahead != null && begun < Math.min(all.size(), i + FILES_AHEAD); begun++) {
          int file = all.get(begun).file;
          ahead.execute(() -> prepare(file));
        }
        hand(all.get(i), pieces);
      }
    }
  }

  private void prepare(int file) {
    try {
      parts.use(file, part -> source(file, part));
    } catch (IOException | RuntimeException _) {
      // The read tries again when it comes to the file, and reports what it finds.
    }
  }

  private List<Piece> piecesOf(Region region) {
    long[] corner = new long[region.rank()];
    long[] counts = region.shape().lengths();
    long[] start = new long[corner.length];
    long[] strides = new long[corner.length];
    Arrays.setAll(start, region::start);
    Arrays.setAll(strides, region::stride);
    var pieces = new ArrayList<Piece>();
    for (; corner[axis] < region.count(axis); corner[axis] += counts[axis]) {
      long index = region.start(axis) + corner[axis] * strides[axis];
      int file = fileAt(index);
      start[axis] = index - starts[file];
      counts[axis] =
          Math.min(
              region.count(axis) - corner[axis],
              Math.ceilDiv(starts[file + 1] - index, strides[axis]));
      pieces.add(
          new Piece(file, Region.of(corner, counts), Region.of(start, counts).strided(strides)));
    }
    return pieces;
  }

  @Override
  protected long bytesInSources() throws IOException {
    long sizeBytes = 0;
    for (int file = 0; file < starts.length - 1; file++) {
      sizeBytes += parts.use(file, part -> part.file.storedBytes(variable));
    }
    return sizeBytes;
  }

  /** Returns the last file that starts at or before an index, which is never an empty one. */
  private int fileAt(long index) {
    int low = 0;
    for (int high = starts.length - 1; high - low > 1; ) {
      int middle = (low + high) >>> 1;
      if (starts[middle] <= index) {
        low = middle;
      } else {
        high = middle;
      }
    }
    return low;
  }

  private void hand(Piece piece, Pieces pieces) throws IOException {
    parts.use(
        piece.file,
        part -> {
          pieces.accept(piece.box, source(piece.file, part), piece.region);
          return part;
        });
    ChunkCaches.trim(parts.open().stream().map(Part::file).toList());
  }

  /** The file was closed after the first look at it, and may have changed since. */
  private Source source(int index, Part part) throws IOException {
    Source source = part.sources.get(variable.path());
    if (source == null) {
      ArrayFile file = part.file;
      Variable own =
          fit.recheck(file, variable.path(), starts[index + 1] - starts[index], isDecoded);
      source =
          isDecoded
              ? new Decoded(file, own, fit.toFirstUnits(file, own))
              : new OtherVariable(file, own, own.type());
      part.sources.put(variable.path(), source);
    }
    return source;
  }

  /** A variable's physical values, in the first file's units. */
  private record Decoded(ArrayFile file, Variable variable, DoubleUnaryOperator toUnits)
      implements Source {
    private static final int BAND_ELEMENTS = 1 << 21;

    @Override
    public void read(Region region, Slab target) throws IOException {
      long doneBytes = 0;
      Shape band = Boxes.stretch(region.shape(), BAND_ELEMENTS);
      for (var bands = new ChunkWalk(region.shape().whole(), band); bands.next(); ) {
        var values = MemorySegment.ofArray(doubles(Boxes.part(region, bands.inRegion())));
        target.unpack(doneBytes, values, 0, values.byteSize(), ByteOrder.nativeOrder());
        doneBytes += values.byteSize();
      }
    }

    @Override
    public Values readValues(Region region) throws IOException {
      return Numbers.of(Slab.of(doubles(region)));
    }

    private double[] doubles(Region region) throws IOException {
      double[] values = file.readDecoded(variable, region);
      try {
        Arrays.setAll(values, i -> toUnits.applyAsDouble(values[i]));
      } catch (IllegalArgumentException | DateTimeException e) {
        throw new HyperslabException(
            "%s: '%s' cannot be put in the first file's units: %s"
                .formatted(file.path(), variable.path(), e.getMessage()),
            e);
      }
      return values;
    }
  }
}
