package io.hyperslab.internal.arrays.span;

import io.hyperslab.internal.arrays.chunk.BoxLayouts;
import io.hyperslab.internal.arrays.chunk.ChunkWalk;
import io.hyperslab.internal.arrays.format.ElementForm;
import io.hyperslab.internal.arrays.format.StoredChunk;
import io.hyperslab.internal.arrays.format.Tile;
import io.hyperslab.internal.arrays.format.TileMap;
import io.hyperslab.pack.Datatype;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Values;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A variable that is put together from regions of others. It has no tiles of its own: each piece of
 * a read goes from its source straight to its place in the memory. Any thread may call.
 */
public abstract class Mosaic implements TileMap {
  private final Variable variable;
  private final Shape shape;
  private final ElementForm element;

  /** Where some elements come from. It gives them in the mosaic's type. */
  public interface Source {
    /** Reads a region, packed and in native order. */
    void read(Region region, Slab target) throws IOException;

    /** Reads a region of any type. */
    Values readValues(Region region) throws IOException;
  }

  /** Takes the pieces of a read. Where they overlap, the later one counts. */
  @FunctionalInterface
  public interface Pieces {
    /**
     * Takes one piece, whose source is valid until this returns.
     *
     * @param box its place within the shape of the region that is read
     * @param region as many elements of the source, in the same order
     */
    void accept(Region box, Source source, Region region) throws IOException;
  }

  /** Describes a variable of the given current shape. */
  protected Mosaic(Variable variable, Shape shape) {
    this.variable = variable;
    this.shape = shape;
    Primitive number = variable.type().primitive().orElse(null);
    long sizeBytes = variable.type().datatype().map(Datatype::sizeBytes).orElse((long) Long.BYTES);
    element =
        number != null
            ? ElementForm.of(number, ByteOrder.nativeOrder())
            : ElementForm.bytes(Math.toIntExact(sizeBytes), null);
  }

  /** Hands over pieces that cover a region. Of an empty region there is one piece, as empty. */
  protected abstract void cut(Region region, Pieces pieces) throws IOException;

  /** Reads a region into memory of its size, packed and in native order. */
  public final void read(Region region, Slab target) throws IOException {
    MemorySegment dense = target.contiguous().orElse(null);
    MemorySegment memory =
        dense != null
            ? dense
            : MemorySegment.ofArray(new byte[Math.toIntExact(target.sizeBytes())]);
    long[] stridesBytes = BoxLayouts.denseStrides(region.shape(), element.sizeBytes());
    cut(
        region,
        (box, source, part) ->
            source.read(
                part,
                BoxLayouts.of(box, stridesBytes, element.unit(), element.sizeBytes())
                    .over(memory, BoxLayouts.offsetBytes(box, stridesBytes), 1)));
    if (dense == null) {
      target.unpack(memory, 0, ByteOrder.nativeOrder());
    }
  }

  /** Reads a region of any type onto the heap. */
  public final Values readValues(Region region) throws IOException {
    var values = new ValueMosaic(region.shape());
    cut(region, (box, source, part) -> values.put(box, source.readValues(part)));
    return values.join();
  }

  @Override
  public final Shape shape() {
    return shape;
  }

  /** Says how to cut a read that passes through a buffer, so that chunks are decoded once. */
  @Override
  public final @Nullable Shape chunk() {
    long[] ones = new long[shape.rank()];
    Arrays.fill(ones, 1);
    return ones.length == 0 ? null : variable.encoding().chunk().orElse(Shape.of(ones));
  }

  @Override
  public final boolean isFiltered() {
    return true;
  }

  @Override
  public final long[] stridesBytes() {
    return BoxLayouts.denseStrides(shape, element.sizeBytes());
  }

  @Override
  public final ElementForm element() {
    return element;
  }

  /** Any chunk may have values, so all are listed, with no place in a file. */
  @Override
  public final void forEachChunk(StoredChunk.Visitor visitor) throws IOException {
    Shape chunk = variable.encoding().chunk().orElse(null);
    if (chunk != null) {
      long sizeBytes = chunk.elementCount() * element.sizeBytes();
      for (var walk = new ChunkWalk(shape.whole(), chunk); walk.next(); ) {
        visitor.visit(new StoredChunk(Shape.of(walk.position()), -1, sizeBytes, 0));
      }
    }
  }

  /** Returns what the sources take in their files, or 0 if that cannot be told. */
  protected long bytesInSources() throws IOException {
    return 0;
  }

  /** Never 0 for a variable with elements, which would say that all are its own fill value. */
  @Override
  public final long storedBytes() throws IOException {
    long sizeBytes = bytesInSources();
    return sizeBytes > 0 ? sizeBytes : TileMap.super.storedBytes();
  }

  @Override
  public final Tile find(long[] position) {
    throw new IllegalStateException(variable + " has no tiles of its own");
  }
}
