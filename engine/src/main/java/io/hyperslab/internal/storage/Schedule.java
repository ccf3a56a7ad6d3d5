package io.hyperslab.internal.storage;

import java.util.ArrayList;
import java.util.List;

/**
 * Which of a rank's bytes go to which aggregator in which cycle.
 *
 * <p>The file is a row of equal, page-aligned domains, which the aggregators own in turn. A round
 * is one domain of each aggregator, and a cycle is one window of each domain of a round.
 */
final class Schedule {
  private final Sweep file;
  private final Sweep[] domains;
  private final long domainBytes;
  private final long windowBytes;
  private final long cyclesPerRound;

  Schedule(List<Transfer> transfers, int aggregators, StorageHints settings) {
    this.file = new Sweep(transfers);
    this.domains = new Sweep[aggregators];
    this.domainBytes = settings.domainBytes();
    this.windowBytes = settings.windowBytes();
    this.cyclesPerRound = Math.ceilDiv(domainBytes, windowBytes);
    startRound();
  }

  private void startRound() {
    long next = file.nextOffsetBytes();
    long firstDomain = next == Sweep.DONE ? 0 : roundOf(next) * domains.length;
    for (int i = 0; i < domains.length; i++) {
      domains[i] = new Sweep(Sweep.sorted(file.takeBelow((firstDomain + i + 1) * domainBytes)));
    }
  }

  private long roundOf(long offsetBytes) {
    return offsetBytes / domainBytes / domains.length;
  }

  /** Returns the first cycle in which this rank still has data, or {@link Sweep#DONE}. */
  long nextCycle() {
    long cycle = Sweep.DONE;
    for (Sweep domain : domains) {
      long next = domain.nextOffsetBytes();
      if (next != Sweep.DONE) {
        cycle = Math.min(cycle, roundOf(next) * cyclesPerRound + next % domainBytes / windowBytes);
      }
    }
    return cycle;
  }

  long windowStartBytes(long cycle, int aggregator) {
    long domain = cycle / cyclesPerRound * domains.length + aggregator;
    return domain * domainBytes + cycle % cyclesPerRound * windowBytes;
  }

  /** Returns this rank's parts for each aggregator. No earlier cycle may have data left. */
  List<List<Transfer>> take(long cycle) {
    boolean mine = cycle == nextCycle();
    List<List<Transfer>> parts = new ArrayList<>(domains.length);
    for (int i = 0; i < domains.length; i++) {
      parts.add(mine ? domains[i].takeBelow(windowStartBytes(cycle, i) + windowBytes) : List.of());
    }
    if (mine && nextCycle() == Sweep.DONE) {
      startRound();
    }
    return parts;
  }

  /** Returns the aggregator that owns a byte. */
  int ownerOf(long offsetBytes) {
    return (int) (offsetBytes / domainBytes % domains.length);
  }
}
