package io.hyperslab.h5.data;

import io.hyperslab.h5.disk.Source;
import io.hyperslab.h5.index.Chunk;
import io.hyperslab.h5.index.ChunkWalk;
import io.hyperslab.h5.message.DatatypeMessage;
import io.hyperslab.h5.value.Verbatim;
import io.hyperslab.internal.arrays.format.Placement;
import io.hyperslab.pack.Shape;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * All that is needed to read a dataset's elements. Any thread may call.
 *
 * @param path names the dataset in messages
 * @param shape the extent; elements past it read as {@code fill}
 * @param fill one stored element, for those never written; with no bytes, zeros
 */
@SuppressWarnings("ArrayRecordComponent") // never changed or compared
public record StoredArray(
    Source source, String path, DatatypeMessage type, Shape shape, Store store, byte[] fill) {

  /** Returns where the elements lie, if each is a standard number or byte at a fixed place. */
  public Optional<Placement> placement() throws IOException {
    Verbatim element = Verbatim.of(type);
    if (element == null) {
      return Optional.empty();
    }
    Shape tile = store instanceof Store.Chunked chunked ? chunked.chunk() : shape;
    long tileBytes = tile.elementCount() * type.sizeBytes();
    var offsetsBytes = new ArrayList<Long>();
    if (store instanceof Store.Contiguous(long address) && address != Source.UNDEFINED) {
      offsetsBytes.add(source.locate(address, tileBytes, label()));
    } else if (store instanceof Store.Chunked chunked && chunked.pipeline().isEmpty()) {
      for (var walk = new ChunkWalk(shape.whole(), tile); walk.next(); ) {
        Chunk chunk = chunked.index().find(walk.position());
        if (chunk == null) {
          return Optional.empty();
        }
        offsetsBytes.add(source.locate(chunk.address(), tileBytes, label()));
      }
    } else {
      return Optional.empty();
    }
    Long[] stridesBytes = new Long[tile.rank()];
    long strideBytes = type.sizeBytes();
    for (int axis = tile.rank() - 1; axis >= 0; axis--) {
      stridesBytes[axis] = strideBytes;
      strideBytes *= tile.length(axis);
    }
    return Optional.of(new Placement(element.order(), tile, List.of(stridesBytes), offsetsBytes));
  }

  String label() {
    return "dataset '" + path + "'";
  }

  boolean isFiltered() {
    return store instanceof Store.Chunked chunked && !chunked.pipeline().isEmpty();
  }
}
