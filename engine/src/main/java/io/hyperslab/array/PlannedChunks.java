package io.hyperslab.array;

import static java.util.Objects.requireNonNull;

import io.hyperslab.internal.arrays.chunk.BoxLayouts;
import io.hyperslab.internal.arrays.chunk.ChunkBuffer;
import io.hyperslab.internal.arrays.chunk.ChunkWalk;
import io.hyperslab.internal.arrays.format.ChunkSink;
import io.hyperslab.internal.arrays.format.TileMap;
import io.hyperslab.internal.arrays.request.ArrayRequest;
import io.hyperslab.internal.arrays.request.Regions;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Numbers;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.io.Serializable;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A filtered variable in a {@link WritePlan}: all that a task needs to make its chunks. */
final class PlannedChunks implements Serializable {
  private static final long serialVersionUID = 1L;

  final Shape shape;
  final Shape chunk;
  private final Variable variable;
  private final boolean isBigEndian;
  private final byte[] fill;
  private final ChunkSink.Filters filters;

  PlannedChunks(Variable variable, TileMap tiles, ChunkSink sink) {
    this.variable = variable;
    shape = tiles.shape();
    chunk = requireNonNull(tiles.chunk());
    isBigEndian = tiles.element().order() == ByteOrder.BIG_ENDIAN;
    fill = tiles.fill();
    filters = sink.detached();
  }

  List<EncodedChunk> encode(String plan, Region region, Slab source) throws IOException {
    ArrayRequest.of(variable, region, source, true); // It refuses memory that does not fit.
    Regions.requireWithin(variable, region, shape);
    if (region.isEmpty()) {
      return List.of();
    }
    requireWholeChunks(region);
    MemorySegment values = converted(source);
    var order = isBigEndian ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN;
    int chunkBytes = Math.toIntExact(chunk.elementCount() * element().sizeBytes());
    var buffer = new ChunkBuffer();
    var encoded = new ArrayList<EncodedChunk>();
    for (var walk = new ChunkWalk(region, chunk); walk.next(); ) {
      byte[] plain = buffer.reset(chunkBytes);
      if (walk.inChunk().elementCount() < chunk.elementCount()) {
        ChunkBuffer.spread(fill, plain, chunkBytes);
      }
      Slab.copy(
          part(values, region.shape(), walk.inRegion()),
          ByteOrder.nativeOrder(),
          part(buffer.segment(), chunk, walk.inChunk()),
          order);
      int skipped = filters.encode(buffer);
      byte[] bytes = Arrays.copyOf(buffer.array(), buffer.sizeBytes());
      encoded.add(
          new EncodedChunk(plan, variable.path(), Shape.of(walk.position()), skipped, bytes));
    }
    return encoded;
  }

  private void requireWholeChunks(Region region) {
    for (int axis = 0; axis < region.rank(); axis++) {
      long length = chunk.length(axis);
      if (region.end(axis) - region.start(axis) != region.count(axis)
          || region.start(axis) % length != 0
          || (region.end(axis) % length != 0 && region.end(axis) != shape.length(axis))) {
        throw new IllegalArgumentException(
            "'%s' is filtered in chunks of %s, and the region %s is not whole chunks"
                .formatted(variable.path(), chunk, region));
      }
    }
  }

  private Primitive element() {
    return variable.type().primitive().orElseThrow();
  }

  private MemorySegment converted(Slab source) throws IOException {
    Primitive held = source.primitive().orElseThrow();
    if (held != element() && held != Primitive.BYTE) {
      return Numbers.of(source).as(element()).bits();
    }
    MemorySegment values = source.contiguous().orElse(null);
    return values != null ? values : Numbers.of(source).bits();
  }

  private Slab part(MemorySegment array, Shape whole, Region box) {
    long elementBytes = element().sizeBytes();
    long[] stridesBytes = BoxLayouts.denseStrides(whole, elementBytes);
    return BoxLayouts.of(box, stridesBytes, element(), elementBytes)
        .over(array, BoxLayouts.offsetBytes(box, stridesBytes), 1);
  }
}
