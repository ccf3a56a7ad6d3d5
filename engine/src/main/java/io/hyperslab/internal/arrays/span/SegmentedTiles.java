package io.hyperslab.internal.arrays.span;

import io.hyperslab.internal.arrays.chunk.BoxLayouts;
import io.hyperslab.internal.arrays.chunk.Boxes;
import io.hyperslab.internal.arrays.chunk.ChunkBuffer;
import io.hyperslab.internal.arrays.format.ElementForm;
import io.hyperslab.internal.arrays.format.Tile;
import io.hyperslab.internal.arrays.format.TileMap;
import io.hyperslab.pack.Shape;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A contiguous variable whose bytes run through raw files, read in stretches of equal size. */
public final class SegmentedTiles implements TileMap {
  private static final int STRETCH_BYTES = 1 << 20;

  private final TileMap blank;
  private final List<Referrer.Segment> segments;
  private final RawFiles files;
  private final Shape stretch;

  /** Reads the files that segments name. */
  @FunctionalInterface
  public interface RawFiles {
    /** Fills a buffer, or as much of it as the file has bytes for. */
    void read(String file, long offsetBytes, ByteBuffer target) throws IOException;
  }

  private record Stretch(SegmentedTiles tiles, long startBytes, int sizeBytes)
      implements Tile.Encoded {
    @Override
    public Object key() {
      return this;
    }

    /** As in HDF5, a file that ends early goes on with zeros. */
    @Override
    public void load(ChunkBuffer target) throws IOException {
      byte[] bytes = target.reset((int) tiles.stretch.elementCount() * tiles.element().sizeBytes());
      Arrays.fill(bytes, 0, sizeBytes, (byte) 0);
      long skipBytes = startBytes;
      int doneBytes = 0;
      for (Referrer.Segment segment : tiles.segments) {
        int count = Math.clamp(segment.sizeBytes() - skipBytes, 0, sizeBytes - doneBytes);
        if (count > 0) {
          tiles.files.read(
              segment.file(),
              segment.offsetBytes() + skipBytes,
              ByteBuffer.wrap(bytes, doneBytes, count));
        }
        doneBytes += count;
        skipBytes = Math.max(0, skipBytes - segment.sizeBytes());
      }
    }
  }

  /** Describes a variable whose segments hold all of its bytes. */
  public SegmentedTiles(Referrer.Elsewhere dataset, RawFiles files) {
    this.files = files;
    blank = dataset.blank();
    segments = dataset.segments();
    stretch = Boxes.stretch(blank.shape(), STRETCH_BYTES / blank.element().sizeBytes());
  }

  @Override
  public Shape shape() {
    return blank.shape();
  }

  @Override
  public @Nullable Shape chunk() {
    return stretch.rank() == 0 ? null : stretch;
  }

  @Override
  public long[] stridesBytes() {
    return BoxLayouts.denseStrides(stretch, element().sizeBytes());
  }

  @Override
  public ElementForm element() {
    return blank.element();
  }

  @Override
  public boolean isFiltered() {
    return true;
  }

  @Override
  public byte[] fill() {
    return blank.fill();
  }

  @Override
  public Tile find(long[] position) {
    long first = 0;
    for (int axis = 0; axis < position.length; axis++) {
      first = first * shape().length(axis) + position[axis] * stretch.length(axis);
    }
    int elementBytes = element().sizeBytes();
    return new Stretch(
        this, first * elementBytes, (int) Boxes.held(shape(), stretch, position) * elementBytes);
  }
}
