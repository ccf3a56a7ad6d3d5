package io.hyperslab.h5.encode;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/**
 * Freed ranges that readers of earlier commits may still need. Each waits a few commits, and longer
 * while all that waits is little, or a small part of the file.
 */
final class Quarantine {
  private static final int LEAST_COMMITS = 3;
  private static final int USUAL_COMMITS = 16;
  private static final int LEAST_BYTES = 16 << 10;
  private static final int MUCH_BYTES = 256 << 10;
  private static final int PARTS_OF_FILE = 16;

  /** A range, the commit that freed it, and whether it suits data better than metadata. */
  record Freed(long address, long sizeBytes, long generation, boolean forData) {}

  private final List<Freed> uncommitted = new ArrayList<>();
  private final ArrayDeque<Freed> waiting = new ArrayDeque<>();
  private long waitingBytes;

  /** Adds a range that the coming commit frees. */
  void add(long address, long sizeBytes, boolean forData) {
    uncommitted.add(new Freed(address, sizeBytes, 0, forData));
  }

  /** Adds a range that a commit has freed, no earlier than any that waits. */
  void add(Freed freed) {
    waiting.add(freed);
    waitingBytes += freed.sizeBytes();
  }

  Collection<Freed> waiting() {
    return waiting;
  }

  /** Notes a commit, and returns the ranges whose wait it ends, the oldest first. */
  List<Freed> settle(long generation, long fileBytes) {
    for (Freed freed : uncommitted) {
      add(new Freed(freed.address(), freed.sizeBytes(), generation, freed.forData()));
    }
    uncommitted.clear();
    var ripe = new ArrayList<Freed>();
    while (waitingBytes > Math.max(LEAST_BYTES, fileBytes / PARTS_OF_FILE)
        && waiting.getFirst().generation()
            <= generation - (waitingBytes > MUCH_BYTES ? LEAST_COMMITS : USUAL_COMMITS)) {
      ripe.add(waiting.remove());
      waitingBytes -= ripe.getLast().sizeBytes();
    }
    return ripe;
  }
}
