package io.hyperslab.internal.storage;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One rank's own reads and writes, from any thread. A call is split into clusters of nearby
 * transfers, and each cluster is mapped or copied positionally, whichever is cheaper.
 */
final class IndependentIo implements AutoCloseable {
  /** Transfers further apart than this are not mapped or reserved together. */
  private static final long GAP_BYTES = 16 << 10;

  /** Where runs start this close together, nearly every page is touched. */
  private static final long PAGE_BYTES = 4096;

  private final OpenedFile opened;
  private final Space space;
  private final StorageLimits limits;
  private final @Nullable MappedCopy mapped;
  private final int ranks;

  /**
   * Fresh buffers would cost a small call more than its copy. There is one for each busy thread.
   */
  private final Deque<PositionalCopy> idle = new ArrayDeque<>();

  IndependentIo(OpenedFile opened, @Nullable MappedCopy mapped, int ranks) {
    this.opened = opened;
    this.space = opened.space();
    this.limits = opened.limits();
    this.mapped = mapped;
    this.ranks = ranks;
  }

  /** Carries out transfers that are sorted by their start. */
  void transfer(boolean writing, List<Transfer> transfers) throws IOException {
    if (transfers.isEmpty()) {
      return;
    }
    Footprint all = Footprint.of(transfers);
    if (opened.locks(writing)) {
      opened.locked(all.startBytes(), all.endBytes(), () -> run(writing, transfers, all));
    } else {
      run(writing, transfers, all);
    }
  }

  private void run(boolean writing, List<Transfer> transfers, Footprint all) throws IOException {
    try {
      if (transfers.size() == 1 || (hasLongRuns(all) && isDense(all))) {
        copy(writing, transfers, all);
      } else {
        if (writing && !isSmall(all)) {
          space.grow(all.endBytes());
        }
        for (List<Transfer> cluster : clusters(transfers)) {
          copy(writing, cluster, Footprint.of(cluster));
        }
      }
      Faults.deliver();
    } catch (InternalError fault) {
      throw Faults.explain(opened.file().name(), fault);
    }
  }

  private void copy(boolean writing, List<Transfer> transfers, Footprint cluster)
      throws IOException {
    boolean fresh = writing && space.claimFresh(cluster.startBytes(), cluster.endBytes());
    if (!isSmall(cluster)
        && (writing ? tryWrite(transfers, cluster, fresh) : tryRead(transfers, cluster))) {
      return;
    }
    PositionalCopy positional = borrow();
    try {
      positional.copy(writing, transfers, cluster);
    } finally {
      synchronized (idle) {
        idle.push(positional);
      }
    }
    if (writing) {
      space.expectLength(cluster.endBytes());
    }
    if (writing && !isSmall(cluster)) {
      space.requireIntact();
    }
  }

  private PositionalCopy borrow() {
    synchronized (idle) {
      return idle.isEmpty() ? new PositionalCopy(opened) : idle.pop();
    }
  }

  private boolean tryWrite(List<Transfer> transfers, Footprint cluster, boolean fresh)
      throws IOException {
    boolean dense = isDense(cluster);
    boolean reserved = dense && space.reserveAhead(cluster.startBytes(), cluster.endBytes());
    if (!reserved) {
      // At its final length the file gets large folios, and a truncation on the way shows.
      space.grow(cluster.endBytes());
    }
    boolean longRuns = hasLongRuns(cluster);
    boolean safe = reserved ? opened.keepsReservations() : opened.reservesOnFault() && !longRuns;
    // A positional write saves zeroing fresh pages, but the kernel admits one at a time.
    if (mapped == null || !dense || !safe || (longRuns && fresh && ranks == 1)) {
      return false;
    }
    boolean copied = mapped.copy(true, transfers, cluster);
    space.requireIntact();
    return copied;
  }

  private boolean tryRead(List<Transfer> transfers, Footprint cluster) throws IOException {
    // The rest of a cut file's last page reads as zeros, with no fault.
    return mapped != null
        && isDense(cluster)
        && mapped.copy(false, transfers, cluster)
        && opened.file().sizeBytes() >= cluster.endBytes();
  }

  private boolean isSmall(Footprint footprint) {
    return footprint.runs() <= limits.fewRuns() && footprint.bytes() < limits.longRunBytes();
  }

  private boolean hasLongRuns(Footprint footprint) {
    return footprint.meanRunBytes() >= limits.longRunBytes();
  }

  /** Whether it is fair to reserve and cache the whole span, given that peers fill it too. */
  private boolean isDense(Footprint cluster) {
    return cluster.spanBytes() / cluster.runs() <= PAGE_BYTES
        || cluster.spanBytes() / (2L * ranks) <= cluster.bytes();
  }

  private static List<List<Transfer>> clusters(List<Transfer> transfers) {
    List<List<Transfer>> clusters = new ArrayList<>();
    int first = 0;
    long endBytes = transfers.getFirst().endBytes;
    for (int i = 1; i < transfers.size(); i++) {
      Transfer transfer = transfers.get(i);
      if (transfer.startBytes - endBytes > GAP_BYTES) {
        clusters.add(transfers.subList(first, i));
        first = i;
      }
      endBytes = Math.max(endBytes, transfer.endBytes);
    }
    clusters.add(transfers.subList(first, transfers.size()));
    return clusters;
  }

  @Override
  public void close() {
    synchronized (idle) {
      while (!idle.isEmpty()) {
        idle.pop().close();
      }
    }
  }
}
