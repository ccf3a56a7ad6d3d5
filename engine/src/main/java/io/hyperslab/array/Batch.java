package io.hyperslab.array;

import io.hyperslab.internal.arrays.request.ArrayRequest;
import io.hyperslab.internal.arrays.request.Staging;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes of one file, carried out together, at once or in the background. A batch belongs
 * to one thread at a time, and can be used again once it is complete or started.
 *
 * <p>Posting checks a request and moves nothing. Completing does the writes, in the order posted,
 * and then the reads. A request that is out of range fails alone; the others are still carried out.
 * Memory follows the rules of {@link ArrayWriter#write(Variable, Region, Slab)}.
 */
public final class Batch {
  private final Session session;
  private Staging staging;
  private final List<ArrayRequest> writes = new ArrayList<>();
  private final List<ArrayRequest> reads = new ArrayList<>();
  private final List<Receipt> receipts = new ArrayList<>();

  Batch(Session session) {
    this.session = session;
    staging = new Staging(session.staged());
  }

  /**
   * Posts a write. The memory is borrowed: leave it unchanged until the batch is complete. Local.
   */
  public Receipt write(Variable variable, Region region, Slab source) throws IOException {
    return post(session.requests().of(variable, region, source, true), true);
  }

  /** Posts a write of values of the variable's own type. The memory is borrowed. Local. */
  public Receipt write(Variable variable, Region region, MemorySegment source) throws IOException {
    return write(variable, region, Slab.of(source));
  }

  /**
   * Posts a write of the bits of values of the variable's own type. The memory is borrowed. Local.
   */
  public Receipt write(Variable variable, Region region, byte[] source) throws IOException {
    return write(variable, region, Slab.of(source));
  }

  /** Posts a write of shorts. The memory is borrowed. Local. */
  public Receipt write(Variable variable, Region region, short[] source) throws IOException {
    return write(variable, region, Slab.of(source));
  }

  /** Posts a write of ints. The memory is borrowed. Local. */
  public Receipt write(Variable variable, Region region, int[] source) throws IOException {
    return write(variable, region, Slab.of(source));
  }

  /** Posts a write of longs. The memory is borrowed. Local. */
  public Receipt write(Variable variable, Region region, long[] source) throws IOException {
    return write(variable, region, Slab.of(source));
  }

  /** Posts a write of floats. The memory is borrowed. Local. */
  public Receipt write(Variable variable, Region region, float[] source) throws IOException {
    return write(variable, region, Slab.of(source));
  }

  /** Posts a write of doubles. The memory is borrowed. Local. */
  public Receipt write(Variable variable, Region region, double[] source) throws IOException {
    return write(variable, region, Slab.of(source));
  }

  /**
   * Posts a write of a nested array of the region's shape, such as a {@code float[][]}. The memory
   * is borrowed. Local.
   */
  public Receipt write(Variable variable, Region region, Object[] source) throws IOException {
    return post(session.requests().of(variable, region, source, true), true);
  }

  /**
   * Posts a write of any number of regions, whose values lie end to end. The memory is borrowed.
   * Local.
   */
  public Receipt write(Variable variable, List<Region> regions, Slab source) throws IOException {
    return post(session.requests().of(variable, regions, source, true), true);
  }

  /**
   * Posts a write of this rank's cells of a variable of the decomposition's shape. The memory is
   * borrowed. Local.
   */
  public Receipt write(Variable variable, Decomposition cells, Slab source) throws IOException {
    return post(session.requests().of(variable, cells, source, true), true);
  }

  /**
   * Posts a write of this rank's cells at one index of a variable's first axis. The memory is
   * borrowed. Local.
   */
  public Receipt write(Variable variable, long record, Decomposition cells, Slab source)
      throws IOException {
    return post(session.requests().of(variable, record, cells, source, true), true);
  }

  /**
   * Posts a write of a copy, so that the memory is free again at once. It waits for started batches
   * while their copies and this batch's would pass {@link FileOptions#withCopyLimitBytes}. Not
   * collective.
   */
  public Receipt writeCopy(Variable variable, Region region, Slab source) throws IOException {
    ArrayRequest request = session.requests().of(variable, region, source, true);
    try {
      copy(request);
    } catch (IOException | RuntimeException e) {
      session.noteFailure(e);
      throw e;
    }
    return post(request, true);
  }

  /** Posts a write of a copy of values in the variable's own type. Not collective. */
  public Receipt writeCopy(Variable variable, Region region, MemorySegment source)
      throws IOException {
    return writeCopy(variable, region, Slab.of(source));
  }

  /**
   * Posts a read. The memory is borrowed, and holds the values once the batch is complete. Local.
   */
  public Receipt read(Variable variable, Region region, Slab target) throws IOException {
    return post(session.requests().of(variable, region, target, false), false);
  }

  /** Posts a read of values of the variable's own type. The memory is borrowed. Local. */
  public Receipt read(Variable variable, Region region, MemorySegment target) throws IOException {
    return read(variable, region, Slab.of(target));
  }

  /**
   * Posts a read of the bits of values of the variable's own type. The memory is borrowed. Local.
   */
  public Receipt read(Variable variable, Region region, byte[] target) throws IOException {
    return read(variable, region, Slab.of(target));
  }

  /** Posts a read of shorts. The memory is borrowed. Local. */
  public Receipt read(Variable variable, Region region, short[] target) throws IOException {
    return read(variable, region, Slab.of(target));
  }

  /** Posts a read of ints. The memory is borrowed. Local. */
  public Receipt read(Variable variable, Region region, int[] target) throws IOException {
    return read(variable, region, Slab.of(target));
  }

  /** Posts a read of longs. The memory is borrowed. Local. */
  public Receipt read(Variable variable, Region region, long[] target) throws IOException {
    return read(variable, region, Slab.of(target));
  }

  /** Posts a read of floats. The memory is borrowed. Local. */
  public Receipt read(Variable variable, Region region, float[] target) throws IOException {
    return read(variable, region, Slab.of(target));
  }

  /** Posts a read of doubles. The memory is borrowed. Local. */
  public Receipt read(Variable variable, Region region, double[] target) throws IOException {
    return read(variable, region, Slab.of(target));
  }

  /**
   * Posts a read of a nested array of the region's shape, such as a {@code float[][]}. The memory
   * is borrowed. Local.
   */
  public Receipt read(Variable variable, Region region, Object[] target) throws IOException {
    return post(session.requests().of(variable, region, target, false), false);
  }

  /**
   * Posts a read of any number of regions, whose values lie end to end. The memory is borrowed.
   * Local.
   */
  public Receipt read(Variable variable, List<Region> regions, Slab target) throws IOException {
    return post(session.requests().of(variable, regions, target, false), false);
  }

  /**
   * Posts a read of this rank's cells of a variable of the decomposition's shape. The memory is
   * borrowed. Local.
   */
  public Receipt read(Variable variable, Decomposition cells, Slab target) throws IOException {
    return post(session.requests().of(variable, cells, target, false), false);
  }

  /**
   * Posts a read of this rank's cells at one index of a variable's first axis. The memory is
   * borrowed. Local.
   */
  public Receipt read(Variable variable, long record, Decomposition cells, Slab target)
      throws IOException {
    return post(session.requests().of(variable, record, cells, target, false), false);
  }

  /** Carries out this rank's requests. It does not commit. Independent. */
  public void complete() throws IOException {
    finish(false);
  }

  /**
   * Carries out every rank's requests together. Collective: a rank with none takes part, and a
   * failure reaches every rank. It does not commit.
   */
  public void completeAll() throws IOException {
    finish(true);
  }

  /**
   * Starts {@link #completeAll} in the background, and leaves this batch empty. Collective, but it
   * waits for no other rank. Borrowed memory is in use until the request is complete. Memory of a
   * confined arena is copied now for a write, and refused for a read.
   */
  public ArrayFileRequest startAll() {
    StartedWork work = session.starting();
    for (ArrayRequest write : writes) {
      try {
        if (write.isConfined()) {
          copy(write);
        }
      } catch (IOException | RuntimeException e) {
        write.refuse(e);
      }
    }
    for (ArrayRequest read : reads) {
      if (read.isConfined()) {
        read.refuse(
            new IllegalArgumentException(
                "a started read of %s needs memory that any thread may touch, not a confined arena's"
                    .formatted(read.variable())));
      }
    }
    for (int i = 0; !session.hasRedefined() && i < writes.size(); i++) {
      work.remember(writes.get(i).variable());
    }
    var calls = new DataCalls(session, List.copyOf(writes), List.copyOf(reads), staging);
    List<Receipt> posted = List.copyOf(receipts);
    ArrayFileRequest request = work.startBatch(staging, () -> carryOut(calls, true, posted));
    staging = new Staging(session.staged());
    empty();
    return request;
  }

  /** Drops the pending requests and releases their memory. Local. */
  public void cancel() {
    settle(receipts, null);
    empty();
  }

  boolean isPending() {
    return hasWrites() || !reads.isEmpty();
  }

  boolean hasWrites() {
    return !writes.isEmpty();
  }

  /** Checks now, so that a value out of range stops every write and not only its own. */
  void requireInRange() throws IOException {
    for (ArrayRequest write : writes) {
      write.requireInRange(staging);
    }
  }

  private Receipt post(ArrayRequest request, boolean writing) {
    var receipt = new Receipt(request);
    (writing ? writes : reads).add(request);
    receipts.add(receipt);
    if (receipts.size() == 1) {
      session.batches().add(this);
    }
    return receipt;
  }

  private void copy(ArrayRequest write) throws IOException {
    session.batches().add(this);
    StartedWork work = session.started();
    if (work != null) {
      staging = work.makeRoom(staging, write.copyBytes());
    }
    write.copy(staging);
  }

  private void finish(boolean collective) throws IOException {
    try {
      carryOut(new DataCalls(session, writes, reads, staging), collective, receipts);
    } finally {
      empty();
    }
  }

  private static void carryOut(DataCalls calls, boolean collective, List<Receipt> posted)
      throws IOException {
    Exception failure = null;
    try {
      calls.run(collective, null);
    } catch (IOException | RuntimeException e) {
      failure = e;
      throw e;
    } finally {
      settle(posted, failure);
    }
  }

  private static void settle(List<Receipt> posted, @Nullable Exception failure) {
    for (Receipt receipt : posted) {
      receipt.settle(failure);
    }
  }

  private void empty() {
    receipts.clear();
    writes.clear();
    reads.clear();
    staging.release();
    session.batches().remove(this);
  }
}
