package io.hyperslab.h5.edit;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.hyperslab.comm.Communicator;
import io.hyperslab.h5.data.Boxes;
import io.hyperslab.h5.data.Layouts;
import io.hyperslab.h5.index.ChunkWalk;
import io.hyperslab.internal.arrays.format.Access;
import io.hyperslab.internal.arrays.format.OpenFile;
import io.hyperslab.internal.ranks.vote.Agreement;
import io.hyperslab.internal.storage.Transfer;
import io.hyperslab.pack.Datatype;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Slab;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;

/**
 * Turns writes to unfiltered datasets into transfers, a bounded batch at a time. Each goes straight
 * from the caller's memory to the file, except that scattered memory is packed, a band at a time,
 * before it is cut into chunks.
 */
final class DirectWrites {
  private static final int MOST_TRANSFERS = 4096;
  private static final int BAND_BYTES = 2 << 20;

  /** A write that is being cut; {@code walk} yields chunks, or bands if the memory is scattered. */
  private record Cut(
      DatasetNode dataset,
      Region region,
      Slab memory,
      ChunkWalk walk,
      Layouts given,
      Layouts stored) {}

  private final OpenFile file;
  private final Model model;
  private final Iterator<Access> accesses;
  private final Deque<Cut> cuts = new ArrayDeque<>();
  private long stagedBytes;

  private DirectWrites(OpenFile file, Model model, List<Access> accesses) {
    this.file = file;
    this.model = model;
    this.accesses = accesses.iterator();
  }

  /** Writes those of the accesses that are to unfiltered datasets. */
  static void write(OpenFile file, Model model, List<Access> accesses, boolean collective)
      throws IOException {
    Communicator ranks = file.ranks();
    if (collective && !file.storage().cooperates(true)) {
      Agreement.all(ranks, "write", () -> write(file, model, accesses, false));
      return;
    }
    var writes = new DirectWrites(file, model, accesses);
    boolean more = true;
    while (more) {
      if (collective) {
        var batch = new ArrayList<Transfer>();
        more =
            Agreement.any(
                ranks,
                "write",
                () -> {
                  batch.addAll(writes.nextBatch());
                  return writes.hasMore();
                });
        file.storage().writeAll(batch);
      } else {
        file.storage().write(writes.nextBatch());
        more = writes.hasMore();
      }
    }
  }

  private boolean hasMore() {
    return !cuts.isEmpty() || accesses.hasNext();
  }

  private List<Transfer> nextBatch() throws IOException {
    var batch = new ArrayList<Transfer>();
    stagedBytes = 0;
    while (hasMore() && batch.size() < MOST_TRANSFERS && stagedBytes < 2 * BAND_BYTES) {
      Cut cut = cuts.peek();
      if (cut == null) {
        Access access = accesses.next();
        start(model.dataset(access.variable()), access.region(), access.memory(), batch);
      } else if (cut.walk().next()) {
        step(cut, batch);
      } else {
        cuts.pop();
      }
    }
    long endBytes = 0;
    for (Transfer each : batch) {
      Datatype layout = each.layout();
      endBytes =
          Math.max(
              endBytes,
              each.offsetBytes() + layout.trueLowerBoundBytes() + layout.trueExtentBytes());
    }
    file.storage().growAhead(endBytes);
    return batch;
  }

  private void start(DatasetNode dataset, Region region, Slab memory, List<Transfer> batch) {
    if (dataset.isFiltered()) {
      return;
    }
    Datatype element = dataset.element();
    if (dataset.chunks == null) {
      Datatype layout =
          region.rank() == 0 ? element : Datatype.subarray(element, dataset.shape, region);
      batch.add(new Transfer(dataset.address, layout, memory, LITTLE_ENDIAN));
      return;
    }
    ChunkWalk walk =
        memory.contiguous().isPresent()
            ? new ChunkWalk(region, dataset.tile())
            : new ChunkWalk(
                region.shape().whole(),
                Boxes.stretch(region.shape(), BAND_BYTES / element.sizeBytes()));
    var given = new Layouts(packed(element), region.shape());
    cuts.push(new Cut(dataset, region, memory, walk, given, new Layouts(element, dataset.tile())));
  }

  /** Returns an element as it lies in a packed stream, which has no padding. */
  static Datatype packed(Datatype element) {
    return element instanceof Primitive
        ? element
        : Datatype.contiguous(element.sizeBytes(), Primitive.BYTE);
  }

  private void step(Cut cut, List<Transfer> batch) {
    Region box = cut.walk().inRegion();
    MemorySegment segment = cut.memory().contiguous().orElse(null);
    if (segment == null) {
      byte[] band = new byte[(int) cut.given().of(box).sizeBytes()];
      cut.memory()
          .pack(
              cut.given().offsetBytes(box),
              MemorySegment.ofArray(band),
              0,
              band.length,
              ByteOrder.nativeOrder());
      stagedBytes += band.length;
      start(cut.dataset(), Boxes.part(cut.region(), box), Slab.of(band), batch);
    } else {
      Region part = cut.walk().inChunk();
      long address =
          cut.dataset().tileAddress(cut.walk().position()) + cut.stored().offsetBytes(part);
      batch.add(
          new Transfer(
              address, cut.stored().of(part), cut.given().over(segment, box), LITTLE_ENDIAN));
    }
  }
}
