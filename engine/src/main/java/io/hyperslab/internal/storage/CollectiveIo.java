package io.hyperslab.internal.storage;

import io.hyperslab.comm.Communicator;
import io.hyperslab.hint.Aggregation;
import io.hyperslab.internal.ranks.message.RankGroup;
import io.hyperslab.internal.ranks.vote.Agreement;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decides from all ranks' footprints whether a collective call aggregates, and through whom. */
final class CollectiveIo implements AutoCloseable {
  /** An aggregator reads its window's gaps too, so at least this share must be wanted. */
  private static final int LEAST_SHARE_READ = 4;

  private final Communicator ranks;
  private final OpenedFile opened;
  private final StorageHints settings;
  private final IndependentIo independent;
  private volatile @Nullable Aggregation aggregation;
  private boolean pinned;
  private @Nullable AggregatorBuffers buffers;

  CollectiveIo(
      Communicator ranks, OpenedFile opened, StorageHints settings, IndependentIo independent) {
    this.ranks = ranks;
    this.opened = opened;
    this.settings = settings;
    this.independent = independent;
  }

  /** Returns the latest choice, or before any, the one for ranks that have no data. */
  Aggregation aggregation() {
    Aggregation latest = aggregation;
    return latest != null ? latest : choose(Collections.nCopies(ranks.size(), Footprint.EMPTY));
  }

  /** Chooses the aggregators of all later calls. Collective. */
  void pin(Footprint own) throws IOException {
    aggregation = choose(own.gather(ranks));
    pinned = true;
  }

  private Aggregation choose(List<Footprint> footprints) {
    return settings.grouping().choose(footprints, RankGroup.of(ranks)::hostOf, settings);
  }

  /**
   * Writes. Collective.
   *
   * @param always whether to aggregate even runs that each rank could write as cheaply itself
   */
  void write(List<Transfer> transfers, boolean always) throws IOException {
    List<Footprint> footprints = Footprint.detailed(transfers).gather(ranks);
    Footprint all = Footprint.sum(footprints);
    if (always ? all.runs() > 0 : gainsByAggregating(all)) {
      WholePages parts =
          settings.choosesWriters()
              ? WholePages.none(transfers)
              : WholePages.of(transfers, opened.limits());
      twoPhase(parts.shared(), footprints).write(all, parts.own());
    } else {
      Agreement.all(ranks, "write", () -> independent.transfer(true, transfers));
    }
  }

  /** Reads. Collective. Readers need not own pages, so they aggregate only to save calls. */
  void read(List<Transfer> transfers) throws IOException {
    List<Footprint> footprints = Footprint.detailed(transfers).gather(ranks);
    if (gainsByAggregating(Footprint.sum(footprints))) {
      twoPhase(transfers, footprints).read();
    } else {
      Agreement.all(ranks, "read", () -> independent.transfer(false, transfers));
    }
  }

  private boolean gainsByAggregating(Footprint all) {
    return all.runs() > (long) opened.limits().fewRuns() * ranks.size()
        && all.meanRunBytes() < opened.limits().longRunBytes()
        && all.spanBytes() / LEAST_SHARE_READ <= all.bytes();
  }

  private TwoPhase twoPhase(List<Transfer> transfers, List<Footprint> footprints) {
    if (!pinned) {
      aggregation = choose(footprints);
    }
    if (buffers == null) {
      buffers = new AggregatorBuffers(opened, settings);
    }
    List<Integer> aggregators = aggregation().aggregators();
    Schedule schedule = new Schedule(transfers, aggregators.size(), settings);
    return new TwoPhase(ranks, opened, buffers, aggregators, schedule);
  }

  @Override
  public void close() {
    AggregatorBuffers held = buffers;
    buffers = null;
    if (held != null) {
      held.close();
    }
  }
}
