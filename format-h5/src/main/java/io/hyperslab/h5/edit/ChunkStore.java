package io.hyperslab.h5.edit;

import static java.util.Objects.requireNonNull;

import io.hyperslab.comm.Communicator;
import io.hyperslab.h5.disk.Source;
import io.hyperslab.h5.encode.Allocator;
import io.hyperslab.h5.filter.ChunkBuffer;
import io.hyperslab.h5.filter.Pipeline;
import io.hyperslab.h5.index.Chunk;
import io.hyperslab.internal.arrays.format.OpenFile;
import io.hyperslab.internal.ranks.vote.Agreement;
import io.hyperslab.internal.storage.Transfer;
import io.hyperslab.pack.Datatype;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Slab;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where filtered chunks go. A new version of a chunk never overwrites the old one, so a kill cannot
 * tear it.
 */
final class ChunkStore {
  private final OpenFile file;
  private final Model model;
  private final Allocator allocator;
  private final Runnable afterChange;

  /** Calls {@code afterChange} whenever an address may have come to hold another chunk. */
  ChunkStore(OpenFile file, Model model, Allocator allocator, Runnable afterChange) {
    this.file = file;
    this.model = model;
    this.allocator = allocator;
    this.afterChange = afterChange;
  }

  /** Reads a chunk, or gives fill values if it is new or about to be {@code replaced}. */
  void load(Place place, boolean replaced, ChunkBuffer target) throws IOException {
    DatasetNode dataset = place.dataset();
    int chunkBytes = (int) dataset.tileBytes();
    Chunk chunk = replaced ? null : find(place);
    if (chunk == null) {
      dataset.fill.spread(target.reset(chunkBytes), chunkBytes);
    } else {
      String what = "a chunk of dataset '" + dataset.path() + "'";
      var stored =
          new Pipeline.Stored(
              what, chunk.address(), chunk.sizeBytes(), chunk.skippedFilters(), chunkBytes);
      dataset.pipeline.load(new Source(file, 0, Long.BYTES, Long.BYTES), stored, target);
    }
  }

  private static @Nullable Chunk find(Place place) {
    return requireNonNull(place.dataset().chunks).find(place.position().lengths());
  }

  /** Stores all ranks' chunks, listed in rank order, of which this rank has some. Collective. */
  void save(List<Place> places, Collection<ChunkBuffer> mine) throws IOException {
    Communicator ranks = file.ranks();
    ByteBuffer sizes = ByteBuffer.allocate(Integer.BYTES * mine.size());
    mine.forEach(chunk -> sizes.putInt(chunk.sizeBytes()));
    var chunks = new ArrayList<Chunk>();
    var transfers = new ArrayList<Transfer>();
    Iterator<ChunkBuffer> own = mine.iterator();
    int rank = 0;
    for (byte[] theirs : ranks.allGather(sizes.array())) {
      for (var in = ByteBuffer.wrap(theirs); in.hasRemaining(); ) {
        int sizeBytes = in.getInt();
        chunks.add(new Chunk(allocator.packed(sizeBytes), sizeBytes, 0));
        if (rank == ranks.rank()) {
          Datatype layout = Datatype.contiguous(sizeBytes, Primitive.BYTE);
          transfers.add(
              new Transfer(
                  chunks.getLast().address(),
                  layout,
                  Slab.of(own.next().segment()),
                  ByteOrder.nativeOrder()));
        }
      }
      rank++;
    }
    file.storage().writeAll(transfers);
    // Another host may be the next to change one of these chunks.
    Agreement.all(ranks, "write", file.storage()::flushForPeers);
    for (int i = 0; i < places.size(); i++) {
      Place place = places.get(i);
      Chunk old = find(place);
      requireNonNull(place.dataset().chunks)
          .put(place.position().lengths(), chunks.get(i).address(), chunks.get(i).sizeBytes());
      model.touch(place.dataset());
      if (old != null) {
        allocator.freePacked(old.address(), old.sizeBytes());
      }
    }
    afterChange.run();
  }
}
