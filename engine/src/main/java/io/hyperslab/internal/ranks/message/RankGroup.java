package io.hyperslab.internal.ranks.message;

import static java.util.Objects.requireNonNull;

import io.hyperslab.JobFailedException;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The inside of a communicator: some of a job's ranks, and a context that is theirs alone. */
public final class RankGroup {
  private static volatile @Nullable Function<Object, RankGroup> opener;

  private final Endpoint endpoint;
  private final long context;
  private final int[] members;
  private final int rank;
  private final Set<MemorySegment> allocations =
      Collections.newSetFromMap(new IdentityHashMap<>(2));
  private int @Nullable [] ranksByJobRank;
  private volatile boolean closed;

  /** The number and signature of the latest collective call, and who is still in it. */
  int sequence;

  long signature;
  @Nullable Caller collectiveCaller;

  /**
   * A group of the given ranks of the job, in that order.
   *
   * @param context from {@link Endpoint#newContext} on any one member; 0 for the whole job
   */
  public RankGroup(Endpoint endpoint, long context, int[] members, int rank) {
    this.endpoint = endpoint;
    this.context = context;
    this.members = members;
    this.rank = rank;
  }

  /** All ranks of a job. */
  public static RankGroup world(Endpoint endpoint) {
    return new RankGroup(
        endpoint, 0, IntStream.range(0, endpoint.size()).toArray(), endpoint.rank());
  }

  /** Lets the engine's other packages see inside a communicator, which users cannot. */
  public static void openCommunicatorsWith(Function<Object, RankGroup> function) {
    opener = function;
  }

  /** The inside of a communicator. */
  public static RankGroup of(Object communicator) {
    return requireNonNull(opener).apply(communicator);
  }

  static boolean isCollective(long context) {
    return (context & 1) != 0;
  }

  /** The same ranks in another context. */
  public RankGroup withContext(long other) {
    return new RankGroup(endpoint, other, members, rank);
  }

  /** This rank's end of the job. */
  public Endpoint endpoint() {
    return endpoint;
  }

  /** The context of point-to-point messages. */
  public long context() {
    return context;
  }

  /** The context of the messages of collective calls. */
  public long collectiveContext() {
    return context | 1;
  }

  /** This rank, within the group. */
  public int rank() {
    return rank;
  }

  /** The number of members. */
  public int size() {
    return members.length;
  }

  /** A member's rank in the whole job. */
  public int jobRank(int member) {
    return members[member];
  }

  /** A member's host. */
  public int hostOf(int member) {
    return endpoint.hostOf(members[member]);
  }

  /** The rank here of a rank of the whole job. Called under the lock. */
  public int rankOf(int jobRank) {
    if (jobRank < members.length && members[jobRank] == jobRank) {
      return jobRank;
    }
    if (ranksByJobRank == null) {
      ranksByJobRank = new int[endpoint.size()];
      Arrays.fill(ranksByJobRank, -1);
      for (int member = 0; member < members.length; member++) {
        ranksByJobRank[members[member]] = member;
      }
    }
    Packet.require(ranksByJobRank[jobRank] >= 0, "its sender is not in the communicator");
    return ranksByJobRank[jobRank];
  }

  /** Refuses a number that is not a member's rank. */
  public void requireRank(int member) {
    if (member < 0 || member >= members.length) {
      throw new IllegalArgumentException(
          "there is no rank %d: the ranks are 0 to %d".formatted(member, members.length - 1));
    }
  }

  /** Enters a collective call, which {@link #endCollective} must end. */
  public Caller beginCollective(Collective kind, int root, long arguments, long bytes)
      throws JobFailedException {
    int peer = root == CallSignature.NO_ROOT ? Endpoint.ANY : members[root];
    Caller caller = endpoint.enter(this, kind.call, peer, bytes);
    Caller other = collectiveCaller;
    if (other != null) {
      caller.close();
      throw new IllegalStateException(
          ("%s was called while thread '%s' of rank %d is in %s on the same communicator;"
                  + " give each thread a duplicate")
              .formatted(
                  kind.call, other.thread.getName(), rank, CallSignature.describe(signature)));
    }
    collectiveCaller = caller;
    sequence++;
    signature = CallSignature.of(kind, root, arguments);
    return caller;
  }

  /** Leaves a collective call. Leaving one half done fails the job, since peers would wait on. */
  public void endCollective(Caller caller, boolean completed) {
    collectiveCaller = null;
    if (!completed && members.length > 1) {
      endpoint.fail(
          "rank %d threw in %s".formatted(endpoint.rank(), CallSignature.describe(signature)));
    }
    caller.close();
  }

  /** The tag of the current collective call's messages. */
  public int sequence() {
    return sequence;
  }

  /** The signature of the current collective call's messages. */
  public long signature() {
    return signature;
  }

  /** Memory that peers can map, until it is freed or this group is closed. */
  public MemorySegment allocate(long bytes) {
    if (bytes < 0) {
      throw new IllegalArgumentException("cannot allocate " + bytes + " bytes");
    }
    try (Caller _ = endpoint.enterQuietly()) {
      requireOpen();
      MemorySegment memory = endpoint.memory().allocate(bytes);
      allocations.add(memory);
      return memory;
    }
  }

  /** Frees what {@link #allocate} returned. */
  public void free(MemorySegment memory) {
    try (Caller _ = endpoint.enterQuietly()) {
      requireOpen();
      if (!allocations.contains(memory)) {
        throw new IllegalArgumentException(
            "this is not a segment that this communicator allocated, or it is already freed");
      }
      endpoint.free(memory);
      allocations.remove(memory);
    }
  }

  /** Frees all that was allocated. */
  public void freeAll() {
    try (Caller _ = endpoint.enterQuietly()) {
      if (!endpoint.isClosed()) {
        allocations.forEach(endpoint::free);
      }
      allocations.clear();
    }
  }

  /** Frees the group's memory and unread messages, and refuses further calls. Local. */
  public void close() {
    try (Caller _ = endpoint.enterQuietly()) {
      closed = true;
      freeAll();
      endpoint.messages().discard(context);
    }
  }

  /** Refuses a group that is closed, or whose job is. */
  public void requireOpen() {
    if (closed || endpoint.isClosed()) {
      throw new IllegalStateException(closed ? "the communicator is closed" : "the job is closed");
    }
  }
}
