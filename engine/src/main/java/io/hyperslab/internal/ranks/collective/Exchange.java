package io.hyperslab.internal.ranks.collective;

import static java.util.Objects.requireNonNull;

import io.hyperslab.JobFailedException;
import io.hyperslab.internal.ranks.message.Caller;
import io.hyperslab.internal.ranks.message.Collective;
import io.hyperslab.internal.ranks.message.Messages;
import io.hyperslab.internal.ranks.message.Operation;
import io.hyperslab.internal.ranks.message.RankGroup;
import io.hyperslab.pack.Slab;
import java.lang.foreign.Arena;
import java.util.ArrayDeque;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The messages of one communicator's collective calls, from {@link #begin} to {@link #close}. Peers
 * are ranks of the communicator, and buffers are ranges of a slab's packed stream.
 */
public final class Exchange implements AutoCloseable {
  static final Slab NOTHING = Slab.of(new byte[0]);

  private final RankGroup group;
  private final Messages messages;
  private final ArrayDeque<Operation> started = new ArrayDeque<>(2);
  private final Slab[] scratch = {NOTHING, NOTHING, NOTHING};
  private @Nullable Topology placement;
  private @Nullable Topology inRankOrder;
  private @Nullable Caller caller;
  private boolean completed;

  /** Serves one communicator. */
  public Exchange(RankGroup group) {
    this.group = group;
    this.messages = group.endpoint().messages();
  }

  /**
   * Enters a collective call. Closing this leaves it, and fails the job unless it is complete.
   *
   * @param root a rank, or {@link Signature#NO_ROOT}
   * @param arguments a hash of what else must be the same on every rank
   * @param bytes for the trace
   */
  public Exchange begin(Collective kind, int root, long arguments, long bytes)
      throws JobFailedException {
    caller = group.beginCollective(kind, root, arguments, bytes);
    completed = false;
    return this;
  }

  /** Notes that this rank has done its whole part. */
  public void complete() {
    completed = true;
  }

  @Override
  public void close() {
    group.endCollective(requireNonNull(caller), completed);
  }

  /** Lets the scratch memory go. */
  public void release() {
    Arrays.fill(scratch, NOTHING);
  }

  int rank() {
    return group.rank();
  }

  int size() {
    return group.size();
  }

  /** The ranks, host by host. */
  Topology placement() {
    if (placement == null) {
      placement = new Topology(size(), rank(), group::hostOf);
    }
    return placement;
  }

  /** The ranks in their own order, and host by host only if that is the same. */
  Topology inRankOrder() {
    if (inRankOrder == null) {
      inRankOrder =
          placement().isInRankOrder() ? placement() : new Topology(size(), rank(), _ -> 0);
    }
    return inRankOrder;
  }

  /**
   * One of three buffers of at least this size, whose contents last until it is asked for again.
   */
  Slab scratch(int index, long bytes) {
    if (scratch[index].sizeBytes() < bytes) {
      long roomBytes = Math.max(64, Long.highestOneBit(bytes - 1) << 1);
      scratch[index] = Slab.of(Arena.ofAuto().allocate(roomBytes, 64));
    }
    return scratch[index];
  }

  /** May wait for the peer's receive whatever the size, so ranks must not do this in a circle. */
  void send(int peer, Slab source, long fromByte, long bytes) throws JobFailedException {
    messages.send(requireNonNull(caller), prepare(peer, source, fromByte, bytes), true);
  }

  /** Sends nothing, without waiting for the receive; for calls in which no rank can run ahead. */
  void signal(int peer) throws JobFailedException {
    messages.signal(requireNonNull(caller), prepare(peer, NOTHING, 0, 0));
  }

  void receive(int peer, Slab target, long fromByte, long bytes) throws JobFailedException {
    finish(messages.startReceive(prepare(peer, target, fromByte, bytes), true));
  }

  void startSend(int peer, Slab source, long fromByte, long bytes) {
    keep(messages.startSend(prepare(peer, source, fromByte, bytes), true));
  }

  void startReceive(int peer, Slab target, long fromByte, long bytes) {
    keep(messages.startReceive(prepare(peer, target, fromByte, bytes), true));
  }

  /** Waits for everything that was started. */
  void finishAll() throws JobFailedException {
    for (Operation operation; (operation = started.poll()) != null; ) {
      finish(operation);
    }
  }

  /** Copies between two of this rank's own buffers. */
  static void copy(Slab source, long sourceByte, Slab target, long targetByte, long bytes) {
    if (bytes > 0 && !(source.equals(target) && sourceByte == targetByte)) {
      Slab.copy(range(source, sourceByte, bytes), range(target, targetByte, bytes));
    }
  }

  private static Slab range(Slab slab, long fromByte, long bytes) {
    return bytes == slab.sizeBytes() ? slab : slab.slice(fromByte, bytes);
  }

  private void keep(Operation operation) {
    if (operation.isDone()) {
      messages.recycle(operation);
    } else {
      started.add(operation);
    }
  }

  private void finish(Operation operation) throws JobFailedException {
    requireNonNull(caller).await(operation);
    messages.recycle(operation);
  }

  private Operation prepare(int peer, Slab slab, long fromByte, long bytes) {
    return messages.prepare(
        slab,
        fromByte,
        bytes,
        group.jobRank(peer),
        group.collectiveContext(),
        group.sequence(),
        group.signature());
  }
}
