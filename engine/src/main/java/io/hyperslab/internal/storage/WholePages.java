package io.hyperslab.internal.storage;

import java.util.ArrayList;
import java.util.List;

/**
 * A rank's collective write, divided by who must carry it out. No peer has data in the pages that a
 * run covers whole, so an aggregator would only add a journey to them.
 *
 * @param own the insides of long runs, which start and end with a page
 * @param shared all the rest, sorted; it keeps each run's last byte, whose aggregator may be the
 *     one to lengthen the file
 */
record WholePages(List<Transfer> own, List<Transfer> shared) {
  /** An inside is worth a write of its own from this many times the length of a long run. */
  private static final int LEAST_LONG_RUNS = 8;

  /** Leaves everything to the aggregators. */
  static WholePages none(List<Transfer> transfers) {
    return new WholePages(List.of(), transfers);
  }

  /** Divides sorted transfers. Those that reach into each other stay together, to keep order. */
  static WholePages of(List<Transfer> transfers, StorageLimits limits) {
    long pageBytes = Math.min(StorageHints.LARGE_PAGE_BYTES, limits.folioBytes());
    long leastBytes = (long) LEAST_LONG_RUNS * limits.longRunBytes();
    var parts = new WholePages(new ArrayList<>(), new ArrayList<>(transfers.size()));
    long endBytes = 0;
    for (int i = 0; i < transfers.size(); i++) {
      Transfer each = transfers.get(i);
      boolean apart =
          each.startBytes >= endBytes
              && (i + 1 == transfers.size() || transfers.get(i + 1).startBytes >= each.endBytes);
      endBytes = Math.max(endBytes, each.endBytes);
      if (apart && each instanceof StridedTransfer && each.sizeBytes / each.runs >= leastBytes) {
        for (Transfer rest = each; rest != null; ) {
          Transfer run = rest.slice(0, rest.firstRunBytes());
          parts.add(run, pageBytes, leastBytes);
          rest = rest.after(run.sizeBytes);
        }
      } else {
        parts.shared.add(each);
      }
    }
    return parts;
  }

  private void add(Transfer run, long pageBytes, long leastBytes) {
    long headBytes = Math.floorMod(-run.startBytes, pageBytes);
    long tailBytes = (run.endBytes - 1) % pageBytes + 1;
    long insideBytes = run.sizeBytes - headBytes - tailBytes;
    if (insideBytes < leastBytes) {
      shared.add(run);
      return;
    }
    if (headBytes > 0) {
      shared.add(run.slice(0, headBytes));
    }
    own.add(run.slice(headBytes, insideBytes));
    shared.add(run.slice(headBytes + insideBytes, tailBytes));
  }
}
