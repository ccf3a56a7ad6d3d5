package io.hyperslab.array;

import io.hyperslab.RangeException;
import io.hyperslab.array.Receipt.State;
import io.hyperslab.internal.arrays.format.Access;
import io.hyperslab.internal.arrays.format.Accesses;
import io.hyperslab.internal.arrays.format.Growth;
import io.hyperslab.internal.ranks.trace.Span;
import io.hyperslab.internal.ranks.vote.Agreement;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Non-blocking reads and writes of one file, carried out together. A batch belongs to one thread at
 * a time, and can be used again once it is complete.
 *
 * <p>Posting checks a request and moves nothing. Completing does the writes, in the order posted,
 * and then the reads. A request that is out of range fails alone; the others are still carried out.
 * Memory follows the rules of {@link ArrayWriter#write(Variable, Region, Slab)}.
 */
public final class Batch {
  private static final int WRITES = 1;
  private static final int READS = 2;

  private final Session session;
  private final Staging staging;
  private final List<Demand> writes = new ArrayList<>();
  private final List<Demand> reads = new ArrayList<>();
  private @Nullable Exception refusal;

  Batch(Session session) {
    this.session = session;
    staging = new Staging(session.staged());
  }

  /** Posts a write. The memory is borrowed: leave it unchanged until the batch is complete. */
  public Receipt write(Variable variable, Region region, Slab source) throws IOException {
    return write(variable, List.of(region), source);
  }

  /** Posts a write of values in the variable's own type. The memory is borrowed. */
  public Receipt write(Variable variable, Region region, MemorySegment source) throws IOException {
    return write(variable, region, Slab.of(source));
  }

  /** Posts a write of many regions, whose values lie end to end. The memory is borrowed. */
  public Receipt write(Variable variable, List<Region> regions, Slab source) throws IOException {
    return post(variable, regions, source, true, false);
  }

  /** Posts a write of a copy, so that the memory is free again at once. */
  public Receipt writeCopy(Variable variable, Region region, Slab source) throws IOException {
    return post(variable, List.of(region), source, true, true);
  }

  /** Posts a write of a copy of values in the variable's own type. */
  public Receipt writeCopy(Variable variable, Region region, MemorySegment source)
      throws IOException {
    return writeCopy(variable, region, Slab.of(source));
  }

  /** Posts a read. The memory is borrowed, and holds the values once the batch is complete. */
  public Receipt read(Variable variable, Region region, Slab target) throws IOException {
    return read(variable, List.of(region), target);
  }

  /** Posts a read of values in the variable's own type. The memory is borrowed. */
  public Receipt read(Variable variable, Region region, MemorySegment target) throws IOException {
    return read(variable, region, Slab.of(target));
  }

  /** Posts a read of many regions, whose values will lie end to end. The memory is borrowed. */
  public Receipt read(Variable variable, List<Region> regions, Slab target) throws IOException {
    return post(variable, regions, target, false, false);
  }

  /** Carries out this rank's requests, independently. It does not commit. */
  public void complete() throws IOException {
    finish(this::transferAlone);
  }

  /**
   * Carries out every rank's requests together. Collective: a rank with none takes part, and a
   * failure reaches every rank. It does not commit.
   */
  public void completeAll() throws IOException {
    if (session.ranks().size() == 1) {
      complete();
    } else {
      finish(() -> session.exclusive(this::transferTogether));
    }
  }

  /** Drops the pending requests and releases their memory. Local. */
  public void cancel() {
    settle(State.CANCELLED, null);
  }

  boolean isPending() {
    return hasWrites() || !reads.isEmpty();
  }

  boolean hasWrites() {
    return !writes.isEmpty();
  }

  /** Converts now, so that a value out of range stops every write and not only its own. */
  void convertWrites() throws RangeException {
    for (Demand write : writes) {
      write.stageWrite(staging, false);
    }
  }

  /** Posts for a collective call, where a refusal on one rank must wait to reach them all. */
  void postForAll(Variable variable, List<Region> regions, Slab memory, boolean writing) {
    try {
      post(variable, regions, memory, writing, false);
    } catch (IOException | RuntimeException e) {
      refusal = e;
    }
  }

  private Receipt post(
      Variable variable, List<Region> regions, Slab memory, boolean writing, boolean copies)
      throws IOException {
    return session.shared(() -> {
      if (writing) {
        session.requireWritable();
      }
      Variable own = session.variable(variable.path());
      var demand = new Demand(own, List.copyOf(regions), memory, writing);
      session.batches().add(this);
      if (copies) {
        demand.stageWrite(staging, true);
      }
      (writing ? writes : reads).add(demand);
      return demand.receipt();
    });
  }

  private void finish(Agreement.Step transfer) throws IOException {
    long bytes = 0;
    for (List<Demand> queue : List.of(writes, reads)) {
      for (Demand demand : queue) {
        bytes += demand.receipt().sizeBytes();
      }
    }
    try (Span _ = session.trace(hasWrites() ? "ArrayFile.write" : "ArrayFile.read", bytes)) {
      transfer.run();
    } catch (IOException | RuntimeException e) {
      settle(State.FAILED, e);
      throw e;
    } finally {
      cancel();
    }
  }

  private void transferAlone() throws IOException {
    var accesses = new Accesses();
    boolean grows =
        session.shared(() -> {
          stageWrites(accesses);
          if (!Growth.of(session.container(), accesses).shapes().isEmpty()) {
            return true;
          }
          transfer(accesses, accesses.isEmpty() ? READS : WRITES | READS, false);
          reportRefusal();
          return false;
        });
    if (grows) {
      session.exclusive(() -> {
        transfer(accesses, WRITES | READS, false);
        reportRefusal();
      });
    }
  }

  private void transferTogether() throws IOException {
    if (!session.disk().isWritable() && !session.disk().storage().cooperates(false)) {
      Agreement.all(
          session.ranks(),
          "completeAll",
          () -> {
            transfer(List.of(), READS, false);
            reportRefusal();
          });
      return;
    }
    var accesses = new Accesses();
    stageWrites(accesses);
    int mine = (accesses.isEmpty() ? 0 : WRITES) | (reads.isEmpty() ? 0 : READS);
    transfer(accesses, Agreement.union(session.ranks(), "completeAll", mine), true);
    Agreement.all(session.ranks(), "completeAll", this::reportRefusal);
  }

  private void stageWrites(Accesses accesses) {
    for (Demand write : writes) {
      try {
        write.stageWrite(staging, false);
        write.addTo(accesses);
      } catch (RangeException | RuntimeException e) {
        refuse(write, e);
      }
    }
  }

  private void transfer(List<Access> writing, int work, boolean collective) throws IOException {
    if ((work & WRITES) != 0) {
      session.edit(editor -> editor.write(writing, collective));
    }
    for (Demand write : writes) {
      write.receipt().settle(State.DONE, null);
    }
    List<Access> reading = stageReads();
    if (collective ? (work & READS) != 0 : !reading.isEmpty()) {
      session.container().read(reading, collective);
    }
    for (Demand read : reads) {
      try {
        read.deliver();
        read.receipt().settle(State.DONE, null);
      } catch (RangeException | RuntimeException e) {
        refuse(read, e);
      }
    }
  }

  private List<Access> stageReads() {
    var accesses = new Accesses();
    for (Demand read : reads) {
      try {
        read.requireWithin(session.container().shape(read.variable()));
        read.stageRead(staging);
        read.addTo(accesses);
      } catch (IOException | RuntimeException e) {
        refuse(read, e);
      }
    }
    return accesses;
  }

  private void refuse(Demand demand, Exception cause) {
    demand.receipt().settle(State.FAILED, cause);
    refusal = refusal == null ? cause : refusal;
  }

  private void reportRefusal() throws IOException {
    if (refusal instanceof IOException checked) {
      throw checked;
    }
    if (refusal instanceof RuntimeException unchecked) {
      throw unchecked;
    }
  }

  private void settle(State outcome, @Nullable Exception cause) {
    for (List<Demand> queue : List.of(writes, reads)) {
      for (Demand demand : queue) {
        demand.receipt().settle(outcome, cause);
      }
      queue.clear();
    }
    refusal = null;
    staging.release();
    session.batches().remove(this);
  }
}
