package io.hyperslab.internal.ranks.message;

import io.hyperslab.internal.ranks.memory.Confinement;
import io.hyperslab.pack.Slab;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A collective call that goes on after it has returned. It is a list of steps, written down at the
 * start, which whoever moves the rank's traffic works through without ever waiting. Used only under
 * the rank's lock.
 */
public final class StartedCall {
  final WaitState.Position position;
  private final Messages messages;
  private final ArrayDeque<Step> steps = new ArrayDeque<>();
  private final ArrayDeque<Operation> unfinished = new ArrayDeque<>(2);
  private final List<Runnable> releases = new ArrayList<>(1);
  private @Nullable Thread owner;
  private boolean done;

  /** How many steps have been taken. */
  long taken;

  /** Part of the call, which returns false if it must be tried again later. */
  private interface Step {
    boolean take();
  }

  /** An empty list for the collective call that the group is in. */
  public StartedCall(RankGroup group) {
    this.messages = group.endpoint().messages();
    this.position =
        new WaitState.Position(group.collectiveContext(), group.sequence(), group.signature());
  }

  /** Adds the start of a send or a receive, to or from a rank of the whole job. */
  public void addTransfer(boolean sending, int peer, Slab slab, long fromByte, long bytes) {
    addWork(
        () -> {
          Operation operation =
              messages.prepare(
                  slab,
                  fromByte,
                  bytes,
                  peer,
                  position.context(),
                  position.sequence(),
                  position.signature());
          unfinished.add(
              sending
                  ? messages.startSend(operation, false)
                  : messages.startReceive(operation, false));
        },
        slab);
  }

  /** Adds a wait for all the transfers before it. */
  public void addWait() {
    steps.add(this::finishTransfers);
  }

  /** Adds local work on some buffers. */
  public void addWork(Runnable work, Slab... touched) {
    for (Slab slab : touched) {
      if (owner == null && Confinement.isConfined(slab)) {
        owner = Thread.currentThread();
      }
    }
    steps.add(() -> {
      work.run();
      return true;
    });
  }

  /** Adds what must be done once the call has ended, or else when the job is closed. */
  public void addRelease(Runnable release) {
    releases.add(release);
  }

  /** Whether the buffers are the caller's again. */
  public boolean isDone() {
    return done;
  }

  /** Whether this thread may take the steps, which it may unless a buffer is confined. */
  public boolean isAccessible() {
    return owner == null || owner.equals(Thread.currentThread());
  }

  /** Adds the ranks of the whole job that the next step waits for. */
  public void addAwaitedTo(BitSet peers) {
    for (Operation operation : unfinished) {
      if (!operation.done) {
        peers.set(operation.peer);
      }
    }
  }

  /** Takes the steps that can be taken now. */
  void advance() {
    while (!steps.isEmpty() && steps.getFirst().take()) {
      steps.removeFirst();
      taken++;
    }
    if (steps.isEmpty() && finishTransfers()) {
      done = true;
      taken++;
      release();
    }
  }

  void release() {
    releases.forEach(Runnable::run);
    releases.clear();
  }

  String describe() {
    return CallSignature.describe(position.signature());
  }

  private boolean finishTransfers() {
    while (!unfinished.isEmpty() && unfinished.getFirst().done) {
      messages.recycle(unfinished.removeFirst());
    }
    return unfinished.isEmpty();
  }
}
