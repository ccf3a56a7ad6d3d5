package io.hyperslab.comm;

import io.hyperslab.internal.ranks.collective.Movements;
import io.hyperslab.internal.ranks.message.CallSignature;
import io.hyperslab.internal.ranks.message.Caller;
import io.hyperslab.internal.ranks.message.Collective;
import io.hyperslab.internal.ranks.message.RankGroup;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Slab;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * One rank's handle on a group of ranks, whose messages never mix with another communicator's.
 *
 * <p><b>Messages.</b> A message is the packed stream of a {@link Slab}, so sender and receiver may
 * use different datatypes. Messages from one rank to another are matched in the order of sending. A
 * call borrows its buffers until it returns, and never changes a source that is not also its
 * target. A source and a target overlap only where the call allows it, as MPI's in-place forms do;
 * any other overlap is refused.
 *
 * <p><b>Collective calls</b> are made by every rank, in the same order, with the same root, sizes
 * and operator. Ranks that disagree fail the job. One whose name begins with {@code start} takes
 * its place in that order when it is started, and matches only the same started call.
 *
 * <p><b>Threads.</b> Any thread may call, several at once, but only one at a time may be in a
 * collective call of one communicator. Interrupting a thread neither ends its call nor harms it.
 *
 * <p><b>Failure.</b> Once a rank has died, thrown or deadlocked, every call on every rank throws
 * {@link io.hyperslab.JobFailedException}. A bad argument is refused before anything is sent.
 */
public final class Communicator extends ReductionCalls implements AutoCloseable {
  /** As the source of a receive or a probe, matches every sender. */
  public static final int ANY_RANK = -1;

  /** As a source or a destination, makes the transfer do nothing: the edge of a grid. */
  public static final int NO_RANK = -2;

  /** As the tag of a receive or a probe, matches every tag. */
  public static final int ANY_TAG = -1;

  static {
    RankGroup.openCommunicatorsWith(communicator -> ((Communicator) communicator).group);
  }

  private final boolean ownedByJob;

  Communicator(RankGroup group, boolean ownedByJob) {
    super(group);
    this.ownedByJob = ownedByJob;
  }

  /**
   * Returns a new communicator of one rank that belongs to no job. It starts no thread, and needs
   * closing only to free what was allocated from it. Local.
   */
  public static Communicator self() {
    return new Communicator(RankGroup.world(Job.alone()), false);
  }

  /** Returns whether all ranks share one host. Local. */
  public boolean onOneHost() {
    for (int rank = 1; rank < size(); rank++) {
      if (group.hostOf(rank) != group.hostOf(0)) {
        return false;
      }
    }
    return true;
  }

  /** Returns a communicator of the same ranks, for the caller to close. Collective. */
  public Communicator duplicate() throws IOException {
    return duplicate(Collective.DUPLICATE, 0);
  }

  /**
   * Returns a communicator of the ranks that gave the same colour, for the caller to close.
   * Collective.
   *
   * @param key orders the new ranks; those with equal keys keep their present order
   */
  public Communicator split(int colour, int key) throws IOException {
    return split(Collective.SPLIT, 0, colour, key);
  }

  /** Returns a communicator of the ranks on this host, for the caller to close. Collective. */
  public Communicator splitByHost() throws IOException {
    return split(group.hostOf(rank()), 0);
  }

  /**
   * Returns zeroed off-heap memory that any thread may use and that the ranks of this host can map,
   * which makes large messages and puts one plain copy. When the job's shared memory is used up it
   * is private memory, which works as well but may be slower. It lasts until {@link #free} or until
   * this communicator or its job is closed. Local.
   */
  public MemorySegment allocate(long bytes) {
    return group.allocate(bytes);
  }

  /** Frees a segment that {@link #allocate} returned, which no call may still be using. Local. */
  public void free(MemorySegment memory) {
    group.free(memory);
  }

  /** Fails the whole job: every rank's calls throw from now on, giving the reason. Local. */
  public void abort(String reason) {
    endpoint.fail("rank %d aborted the job: %s".formatted(endpoint.rank(), reason));
  }

  /**
   * Frees the memory allocated here, drops unreceived messages and refuses further calls. Local. It
   * does nothing to a job's world, which is closed with the job.
   */
  @Override
  public void close() {
    if (!ownedByJob) {
      group.close();
      exchange.release();
    }
  }

  @Override
  public String toString() {
    return "rank %d of %d".formatted(rank(), size());
  }

  Communicator duplicate(Collective kind, long arguments) throws IOException {
    long context = allReduceWord(kind, arguments, newContext(), Primitive.INT64, Operator.MAX);
    return new Communicator(group.withContext(context), false);
  }

  Communicator split(Collective kind, long arguments, int colour, int key) throws IOException {
    long[] own = {colour, key, newContext()};
    long[] all = new long[own.length * size()];
    try (var call = exchange.begin(kind, CallSignature.NO_ROOT, arguments, 0)) {
      Movements.allGather(call, Slab.of(own), Slab.of(all));
      call.complete();
    }
    List<Integer> ranks =
        IntStream.range(0, size())
            .filter(rank -> all[3 * rank] == colour)
            .boxed()
            .sorted(Comparator.comparingLong(rank -> all[3 * rank + 1]))
            .toList();
    int[] members = ranks.stream().mapToInt(group::jobRank).toArray();
    long context = all[3 * ranks.getFirst() + 2];
    return new Communicator(
        new RankGroup(endpoint, context, members, ranks.indexOf(rank())), false);
  }

  private long newContext() {
    try (Caller _ = endpoint.enterQuietly()) {
      return endpoint.newContext();
    }
  }
}
