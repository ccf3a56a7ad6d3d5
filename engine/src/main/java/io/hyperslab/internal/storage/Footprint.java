package io.hyperslab.internal.storage;

import io.hyperslab.comm.Communicator;
import io.hyperslab.pack.Datatype;
import io.hyperslab.pack.Slab;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * A summary of the bytes that a call touches, from which its route to the file is chosen.
 *
 * @param runs the number of contiguous runs, or somewhat more
 * @param firstRunEndBytes known only where aggregators are to be chosen, and else 0
 */
record Footprint(long bytes, long runs, long startBytes, long firstRunEndBytes, long endBytes) {
  static final Footprint EMPTY = new Footprint(0, 0, Long.MAX_VALUE, 0, 0);

  private static final int FIELDS = 5;

  /** Summarises transfers that are sorted by offset. */
  static Footprint of(List<Transfer> transfers) {
    if (transfers.isEmpty()) {
      return EMPTY;
    }
    long bytes = 0;
    long runs = 0;
    long endBytes = 0;
    for (Transfer each : transfers) {
      bytes += each.sizeBytes;
      runs += each.runs;
      endBytes = Math.max(endBytes, each.endBytes);
    }
    Transfer first = transfers.getFirst();
    return new Footprint(bytes, runs, first.startBytes, 0, endBytes);
  }

  /** As {@link #of(List)}, with the end of the first run. */
  static Footprint detailed(List<Transfer> transfers) {
    Footprint all = of(transfers);
    long firstEnd = all.runs == 0 ? 0 : all.startBytes + transfers.getFirst().firstRunBytes();
    return new Footprint(all.bytes, all.runs, all.startBytes, firstEnd, all.endBytes);
  }

  /** Summarises one item of a layout whose runs ascend. */
  static Footprint of(long offsetBytes, Datatype layout) {
    if (layout.sizeBytes() == 0) {
      return EMPTY;
    }
    long startBytes = offsetBytes + layout.trueLowerBoundBytes();
    long firstRunBytes = StridedTransfer.runBytesFrom(layout, 0, layout.sizeBytes());
    long runs = firstRunBytes == layout.sizeBytes() ? 1 : layout.runCount();
    long endBytes = startBytes + layout.trueExtentBytes();
    return new Footprint(
        layout.sizeBytes(), runs, startBytes, startBytes + firstRunBytes, endBytes);
  }

  static Footprint sum(List<Footprint> parts) {
    Footprint sum = EMPTY;
    for (Footprint part : parts) {
      Footprint first = part.startBytes < sum.startBytes ? part : sum;
      sum =
          new Footprint(
              sum.bytes + part.bytes,
              sum.runs + part.runs,
              first.startBytes,
              first.firstRunEndBytes,
              Math.max(sum.endBytes, part.endBytes));
    }
    return sum;
  }

  /** Returns every rank's footprint. Collective. */
  List<Footprint> gather(Communicator ranks) throws IOException {
    long[] all = new long[FIELDS * ranks.size()];
    ranks.allGather(
        Slab.of(new long[] {bytes, runs, startBytes, firstRunEndBytes, endBytes}), Slab.of(all));
    List<Footprint> footprints = new ArrayList<>();
    for (int i = 0; i < all.length; i += FIELDS) {
      footprints.add(new Footprint(all[i], all[i + 1], all[i + 2], all[i + 3], all[i + 4]));
    }
    return footprints;
  }

  long spanBytes() {
    return runs == 0 ? 0 : endBytes - startBytes;
  }

  long meanRunBytes() {
    return runs == 0 ? 0 : bytes / runs;
  }
}
