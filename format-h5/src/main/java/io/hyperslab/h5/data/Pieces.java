package io.hyperslab.h5.data;

import io.hyperslab.h5.disk.Source;
import io.hyperslab.h5.filter.Pipeline;
import io.hyperslab.h5.index.Chunk;
import io.hyperslab.h5.index.ChunkWalk;
import io.hyperslab.h5.value.Verbatim;
import io.hyperslab.internal.storage.Transfer;
import io.hyperslab.pack.Datatype;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.pack.Slab;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Cuts one read into pieces, as they are asked for, so that memory does not grow with the number of
 * chunks. One thread at a time uses an instance.
 */
final class Pieces {
  private static final int PATTERN_BYTES = 16 << 10;

  private final StoredArray array;
  private final Verbatim element;
  private final Slab memory;
  private final @Nullable MemorySegment segment;
  private final Region inside;
  private final ChunkWalk walk;
  private final Layouts stored;
  private final Layouts wanted;
  private byte @Nullable [] pattern;

  /**
   * Starts a read. Unless the memory is contiguous, the read must {@link #suitsAnyMemory}.
   *
   * @param stretchBytes the size of the pieces of an unchunked dataset
   */
  Pieces(StoredArray array, Verbatim element, Region region, Slab memory, long stretchBytes) {
    this.array = array;
    this.element = element;
    this.memory = memory;
    segment = memory.contiguous().orElse(null);
    inside = Boxes.clip(region, array.shape());
    wanted = new Layouts(element.layout(), region.shape());
    if (array.store() instanceof Store.Chunked chunked) {
      walk = new ChunkWalk(inside, chunked.chunk());
      stored = new Layouts(element.layout(), chunked.chunk());
    } else {
      Shape tile = Boxes.stretch(inside.shape(), stretchBytes / element.sizeBytes());
      walk = new ChunkWalk(inside.shape().whole(), tile);
      stored = new Layouts(element.layout(), array.shape());
    }
    if (!inside.equals(region)) {
      fill(memory).deliver();
    }
  }

  /** Tells whether each piece of a read is one stretch of the memory's packed stream. */
  static boolean suitsAnyMemory(StoredArray array, Region region) {
    return !(array.store() instanceof Store.Chunked)
        && Boxes.clip(region, array.shape()).equals(region);
  }

  /** Returns the next piece, or null after the last. */
  @Nullable Piece next() throws IOException {
    if (!walk.next()) {
      return null;
    }
    Region box = walk.inRegion();
    long sizeBytes = box.elementCount() * element.sizeBytes();
    Slab target;
    if (sizeBytes == memory.sizeBytes()) {
      target = memory;
    } else {
      target =
          segment == null
              ? memory.slice(wanted.offsetBytes(box), sizeBytes)
              : wanted.over(segment, box);
    }
    return switch (array.store()) {
      case Store.Chunked chunked -> ofChunk(chunked, target);
      case Store.Contiguous(long address) ->
          address == Source.UNDEFINED
              ? fill(target)
              : direct(address, Boxes.part(inside, box), target);
      case Store.Compact(byte[] bytes) ->
          new Piece.Known(
              stored.over(MemorySegment.ofArray(bytes), Boxes.part(inside, box)),
              element.order(),
              target);
    };
  }

  private Piece ofChunk(Store.Chunked store, Slab target) throws IOException {
    long[] position = walk.position();
    Chunk chunk = store.index().find(position);
    if (chunk == null) {
      return fill(target);
    }
    Region part = walk.inChunk();
    long held = heldElements(store.chunk(), position);
    long chunkBytes = store.chunk().elementCount() * element.sizeBytes();
    boolean isEdge = held < store.chunk().elementCount();
    if (store.pipeline().isEmpty() || (isEdge && !store.filtersEdges())) {
      if (chunk.sizeBytes() != chunkBytes) {
        throw array
            .source()
            .corrupt(
                chunk.address(),
                "an unfiltered chunk of %s has %s bytes, not %s"
                    .formatted(array.label(), chunk.sizeBytes(), chunkBytes));
      }
      return direct(chunk.address(), part, target);
    }
    var place =
        new Pipeline.Stored(
            "a chunk of " + array.label(),
            chunk.address(),
            chunk.sizeBytes(),
            chunk.skippedFilters(),
            chunkBytes);
    return new Piece.Encoded(
        array.source(),
        store.pipeline(),
        place,
        stored.of(part),
        stored.offsetBytes(part),
        element.order(),
        target,
        part.elementCount() == held);
  }

  private long heldElements(Shape chunk, long[] position) {
    long count = 1;
    for (int axis = 0; axis < position.length; axis++) {
      long length = chunk.length(axis);
      count *= Math.min(length, array.shape().length(axis) - position[axis] * length);
    }
    return count;
  }

  private Piece direct(long address, Region part, Slab target) throws IOException {
    Datatype layout = stored.of(part);
    long offsetBytes = stored.offsetBytes(part);
    long startBytes =
        array.source().locate(address, offsetBytes + layout.trueExtentBytes(), array.label());
    return new Piece.Direct(
        new Transfer(startBytes + offsetBytes, layout, target, element.order()));
  }

  private Piece.Known fill(Slab target) {
    byte[] value = array.fill();
    if (pattern == null) {
      long wantedBytes = Math.min(PATTERN_BYTES, memory.sizeBytes());
      long unitBytes = value.length == 0 ? element.primitive().sizeBytes() : value.length;
      pattern = new byte[(int) (Math.ceilDiv(wantedBytes, unitBytes) * unitBytes)];
      for (int at = 0; value.length > 0 && at < pattern.length; at += value.length) {
        System.arraycopy(value, 0, pattern, at, value.length);
      }
    }
    Datatype repeated =
        Datatype.hvector(
            Math.ceilDiv(target.sizeBytes(), pattern.length),
            pattern.length / element.primitive().sizeBytes(),
            0,
            element.primitive());
    Slab source = repeated.over(pattern).slice(0, target.sizeBytes());
    return new Piece.Known(source, element.order(), target);
  }
}
