package io.hyperslab.internal.ranks.collective;

import static java.util.Objects.requireNonNull;

import io.hyperslab.JobFailedException;
import io.hyperslab.internal.ranks.memory.SpareBuffer;
import io.hyperslab.internal.ranks.message.Caller;
import io.hyperslab.internal.ranks.message.Collective;
import io.hyperslab.internal.ranks.message.Messages;
import io.hyperslab.internal.ranks.message.Operation;
import io.hyperslab.internal.ranks.message.RankGroup;
import io.hyperslab.internal.ranks.message.StartedCall;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Slab;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The messages of one communicator's collective calls, from {@link #begin} to {@link #close}. Peers
 * are ranks of the communicator, and buffers are ranges of a slab's packed stream.
 *
 * <p>In a call that {@link Collective#isStarted}, every transfer, wait, copy and combination is
 * only written down, to be done later. So one algorithm serves both forms, provided that it never
 * looks at the data.
 */
public final class Exchange implements AutoCloseable {
  static final Slab NOTHING = Slab.of(new byte[0]);

  /** A started call's scratch memory up to this size lies on the heap, which is cheaper to get. */
  private static final int HEAP_SCRATCH_BYTES = 4096;

  private final RankGroup group;
  private final Messages messages;
  private final ArrayDeque<Operation> started = new ArrayDeque<>(2);

  private final Slab[] blockingScratch = {NOTHING, NOTHING, NOTHING};

  /** The memory of {@link #blockingScratch}, to and from which a copy needs no slices. */
  private final @Nullable MemorySegment[] blockingMemory =
      new MemorySegment[blockingScratch.length];

  private Slab[] scratch = blockingScratch;

  /** What the last started call to end has left for the next. */
  private Slab @Nullable [] spareScratch;

  private @Nullable StartedCall recording;
  private @Nullable Combiner laterCombiner;
  private @Nullable SpareBuffer copy;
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
   * @param root a rank, or {@link io.hyperslab.internal.ranks.message.CallSignature#NO_ROOT}
   * @param arguments a hash of what else must be the same on every rank
   * @param bytes for the trace
   */
  public Exchange begin(Collective kind, int root, long arguments, long bytes)
      throws JobFailedException {
    caller = group.beginCollective(kind, root, arguments, bytes);
    completed = false;
    if (kind.isStarted()) {
      record();
    }
    return this;
  }

  /** Notes that this rank has done its whole part; or starts it, if it was written down. */
  public @Nullable StartedCall complete() {
    if (recording != null) {
      launch(recording);
    }
    completed = true;
    return recording;
  }

  /** A copy of a source that the call will overwrite, which lasts until the call has ended. */
  public Slab copyOf(Slab source) {
    copy = SpareBuffer.copyOf(source);
    return copy.slab();
  }

  @Override
  public void close() {
    try (SpareBuffer _ = copy) {
      copy = null;
      if (recording != null) {
        recording = null;
        scratch = blockingScratch;
      }
      group.endCollective(requireNonNull(caller), completed);
    }
  }

  /** Lets the scratch memory go. */
  public void release() {
    Arrays.fill(blockingScratch, NOTHING);
    Arrays.fill(blockingMemory, null);
    spareScratch = null;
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
      MemorySegment memory =
          recording != null && roomBytes <= HEAP_SCRATCH_BYTES
              ? MemorySegment.ofArray(new long[(int) roomBytes / Long.BYTES])
              : Arena.ofAuto().allocate(roomBytes, 64);
      scratch[index] = Slab.of(memory);
      if (recording == null) {
        blockingMemory[index] = memory;
      }
    }
    return scratch[index];
  }

  /** May wait for the peer's receive whatever the size, so ranks must not do this in a circle. */
  void send(int peer, Slab source, long fromByte, long bytes) throws JobFailedException {
    if (recording != null) {
      startSend(peer, source, fromByte, bytes);
      finishAll();
    } else if (!sendAtOnce(peer, source, fromByte, bytes)) {
      messages.send(requireNonNull(caller), prepare(peer, source, fromByte, bytes), true);
    }
  }

  /** Sends nothing, without waiting for the receive; for calls in which no rank can run ahead. */
  void signal(int peer) throws JobFailedException {
    if (recording != null) {
      startSend(peer, NOTHING, 0, 0);
    } else if (!sendAtOnce(peer, NOTHING, 0, 0)) {
      messages.signal(requireNonNull(caller), prepare(peer, NOTHING, 0, 0));
    }
  }

  /** May also wait for what was started before it. */
  void receive(int peer, Slab target, long fromByte, long bytes) throws JobFailedException {
    if (recording == null) {
      finish(messages.startReceive(prepare(peer, target, fromByte, bytes), true));
    } else {
      startReceive(peer, target, fromByte, bytes);
      finishAll();
    }
  }

  void startSend(int peer, Slab source, long fromByte, long bytes) {
    if (recording != null) {
      recording.addTransfer(true, group.jobRank(peer), source, fromByte, bytes);
    } else if (!sendAtOnce(peer, source, fromByte, bytes)) {
      keep(messages.startSend(prepare(peer, source, fromByte, bytes), true));
    }
  }

  void startReceive(int peer, Slab target, long fromByte, long bytes) {
    if (recording == null) {
      keep(messages.startReceive(prepare(peer, target, fromByte, bytes), true));
    } else {
      recording.addTransfer(false, group.jobRank(peer), target, fromByte, bytes);
    }
  }

  /** Waits for everything that was started. */
  void finishAll() throws JobFailedException {
    if (recording != null) {
      recording.addWait();
    }
    for (Operation operation; (operation = started.poll()) != null; ) {
      finish(operation);
    }
  }

  /** Copies between two of this rank's own buffers. */
  void copy(Slab source, long sourceByte, Slab target, long targetByte, long bytes) {
    if (bytes == 0 || (source.equals(target) && sourceByte == targetByte)) {
      return;
    }
    for (int i = 0; recording == null && i < blockingMemory.length; i++) {
      MemorySegment memory = blockingMemory[i];
      if (memory != null && target.equals(blockingScratch[i])) {
        source.pack(sourceByte, memory, targetByte, bytes, ByteOrder.nativeOrder());
        return;
      }
      if (memory != null && source.equals(blockingScratch[i])) {
        target.unpack(targetByte, memory, sourceByte, bytes, ByteOrder.nativeOrder());
        return;
      }
    }
    Slab from = range(source, sourceByte, bytes);
    Slab to = range(target, targetByte, bytes);
    if (recording == null) {
      Slab.copy(from, to);
    } else {
      recording.addWork(() -> Slab.copy(from, to), from, to);
    }
  }

  /** As {@link Combiner#combine}, with the operator that the combiner has now. */
  void combine(
      Combiner combiner,
      Slab left,
      long leftByte,
      Slab right,
      long rightByte,
      Slab result,
      long resultByte,
      long bytes) {
    if (recording == null) {
      combiner.combine(left, leftByte, right, rightByte, result, resultByte, bytes);
      return;
    }
    // Its own, since the step may be taken in the midst of a blocking reduction.
    Combiner later = laterCombiner == null ? new Combiner() : laterCombiner;
    laterCombiner = later;
    Reduction operator = combiner.reduction();
    Primitive element = combiner.element();
    recording.addWork(
        () ->
            later
                .use(operator, element)
                .combine(left, leftByte, right, rightByte, result, resultByte, bytes),
        left,
        right,
        result);
  }

  private void record() {
    recording = new StartedCall(group);

    scratch = spareScratch != null ? spareScratch : new Slab[] {NOTHING, NOTHING, NOTHING};
    spareScratch = null;
  }

  private void launch(StartedCall call) {
    Slab[] borrowed = scratch;
    call.addRelease(() -> spareScratch = borrowed);
    if (copy != null) {
      call.addRelease(copy::close);
      copy = null;
    }
    group.endpoint().start(call);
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

  private boolean sendAtOnce(int peer, Slab slab, long fromByte, long bytes) {
    return messages.sendAtOnce(
        slab,
        fromByte,
        bytes,
        group.jobRank(peer),
        group.collectiveContext(),
        group.sequence(),
        group.signature());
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
