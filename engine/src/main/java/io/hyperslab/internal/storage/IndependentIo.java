package io.hyperslab.internal.storage;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * One rank's own reads and writes, from any thread. A call is split into clusters of nearby pieces,
 * and each cluster is mapped or copied positionally, whichever is cheaper.
 */
final class IndependentIo implements AutoCloseable {
  /** Pieces further apart than this are not mapped or reserved together. */
  private static final long GAP_BYTES = 16 << 10;

  /** Where runs start this close together, nearly every page is touched. */
  private static final long PAGE_BYTES = 4096;

  private final OpenedFile opened;
  private final FileHandle file;
  private final Space space;
  private final StorageLimits tuning;
  private final @Nullable MappedCopy mapped;
  private final int ranks;

  /**
   * Fresh buffers would cost a small call more than its copy. There is one for each busy thread.
   */
  private final Queue<PositionalCopy> idle = new ConcurrentLinkedQueue<>();

  IndependentIo(OpenedFile opened, @Nullable MappedCopy mapped, int ranks) {
    this.opened = opened;
    this.file = opened.file();
    this.space = opened.space();
    this.tuning = opened.tuning();
    this.mapped = mapped;
    this.ranks = ranks;
  }

  void write(List<Piece> pieces) throws IOException {
    if (pieces.isEmpty()) {
      return;
    }
    Footprint all = Footprint.of(pieces);
    if (all.runs() <= tuning.fewRuns() && all.bytes() < tuning.longRunBytes()) {
      space.claimFresh(all.startBytes(), all.endBytes());
      space.extend(all.endBytes(), () -> opened.coherently(all, () -> run(true, pieces, all)));
      return;
    }
    // At its final length the file gets huge folios, and a truncation on the way shows.
    space.grow(all.endBytes());
    opened.coherently(all, () -> run(true, pieces, all));
    space.requireIntact();
  }

  void read(List<Piece> pieces) throws IOException {
    if (!pieces.isEmpty()) {
      Footprint all = Footprint.of(pieces);
      opened.freshly(all, () -> run(false, pieces, all));
    }
  }

  private void run(boolean writing, List<Piece> pieces, Footprint all) throws IOException {
    Faults.guard(
        file.name(),
        () -> {
          if (pieces.size() == 1 || (hasLongRuns(all) && isDense(all))) {
            copy(writing, pieces, all);
            return;
          }
          for (List<Piece> cluster : clusters(pieces)) {
            copy(writing, cluster, Footprint.of(cluster));
          }
        });
  }

  private void copy(boolean writing, List<Piece> pieces, Footprint cluster) throws IOException {
    boolean large = cluster.bytes() >= tuning.longRunBytes();
    if (large || cluster.runs() > tuning.fewRuns()) {
      boolean copied = writing ? tryWrite(pieces, cluster) : tryRead(pieces, cluster);
      if (copied) {
        return;
      }
    }
    PositionalCopy positional = idle.poll();
    if (positional == null) {
      positional = new PositionalCopy(opened);
    }
    try {
      positional.copy(writing, pieces, cluster);
    } finally {
      idle.add(positional);
    }
  }

  @Override
  public void close() {
    for (PositionalCopy each; (each = idle.poll()) != null; ) {
      each.close();
    }
  }

  private boolean tryWrite(List<Piece> pieces, Footprint cluster) throws IOException {
    long sizeBytes = space.requireIntact();
    boolean fresh = space.claimFresh(cluster.startBytes(), cluster.endBytes());
    if (!isDense(cluster)) {
      return false;
    }
    boolean reserved = space.allocate(cluster.startBytes(), cluster.spanBytes());
    boolean longRuns = hasLongRuns(cluster);
    if (mapped == null
        || !(reserved ? opened.keepsReservations() : opened.reservesOnFault() && !longRuns)
        || (longRuns && fresh && ranks == 1)) {
      // A positional write saves zeroing fresh pages, but the kernel admits one at a time.
      return false;
    }
    if (mapped.copy(true, pieces, cluster, sizeBytes)) {
      return true;
    }
    space.requireIntact();
    return false;
  }

  private boolean tryRead(List<Piece> pieces, Footprint cluster) throws IOException {
    if (mapped == null || !isDense(cluster)) {
      return false;
    }
    long sizeBytes = file.sizeBytes();
    boolean copied =
        sizeBytes >= cluster.endBytes() && mapped.copy(false, pieces, cluster, sizeBytes);
    // The rest of a cut file's last page reads as zeros, with no fault.
    file.requireLength(cluster.endBytes());
    return copied;
  }

  private boolean hasLongRuns(Footprint footprint) {
    return footprint.meanRunBytes() >= tuning.longRunBytes();
  }

  /** Whether it is fair to reserve and cache the whole span, given that peers fill it too. */
  private boolean isDense(Footprint cluster) {
    return cluster.spanBytes() / cluster.runs() <= PAGE_BYTES
        || cluster.spanBytes() / (2L * ranks) <= cluster.bytes();
  }

  private static List<List<Piece>> clusters(List<Piece> pieces) {
    List<List<Piece>> clusters = new ArrayList<>();
    int first = 0;
    long endBytes = pieces.getFirst().endBytes();
    for (int i = 1; i < pieces.size(); i++) {
      Piece piece = pieces.get(i);
      if (piece.startBytes() - endBytes > GAP_BYTES) {
        clusters.add(pieces.subList(first, i));
        first = i;
      }
      endBytes = Math.max(endBytes, piece.endBytes());
    }
    clusters.add(pieces.subList(first, pieces.size()));
    return clusters;
  }
}
