package io.hyperslab.internal.ranks.onesided;

import io.hyperslab.internal.ranks.memory.Usability;
import io.hyperslab.pack.Slab;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** One epoch. It checks each operation at the origin, so that a refused one changes nothing. */
public final class OpenEpoch {
  private final OpenWindow window;
  private final List<Target> targets;
  private final boolean fenced;
  private final AtomicBoolean closed = new AtomicBoolean();

  OpenEpoch(OpenWindow window, List<Target> targets, boolean fenced) {
    this.window = window;
    this.targets = targets;
    this.fenced = fenced;
  }

  /** Refuses a rank that this epoch does not cover. */
  public void requireCovers(int rank) {
    Target target = window.target(rank);
    if (targets.size() == 1 && targets.getFirst() != target) {
      throw new IllegalArgumentException(
          "this epoch locks rank %d, not rank %d".formatted(targets.getFirst().rank, rank));
    }
  }

  /** Copies to a rank's memory. */
  public void put(int rank, Slab source, TargetLayout placement) throws IOException {
    Usability.requireReadable(source);
    Target target = window.target(rank);
    operate("put", target, placement, caller -> target.route.put(caller, source, placement));
  }

  /** Copies from a rank's memory. */
  public void get(int rank, Slab result, TargetLayout placement) throws IOException {
    Usability.requireWritable(result);
    Target target = window.target(rank);
    operate("get", target, placement, caller -> target.route.get(caller, result, placement));
  }

  /** Changes a rank's memory, one element at a time atomically. */
  public void update(
      int rank, Update update, Slab operands, @Nullable Slab result, TargetLayout placement)
      throws IOException {
    Usability.requireReadable(operands);
    if (result != null) {
      placement.requireMatch(result);
      Usability.requireWritable(result);
    }
    Target target = window.target(rank);
    operate(
        update.call(),
        target,
        placement,
        caller -> target.route.update(caller, update, operands, result, placement));
  }

  /** Waits until the operations so far are done at one rank. */
  public void flush(int rank) throws IOException {
    flush(List.of(window.target(rank)));
  }

  /** Waits until the operations so far are done at every rank. */
  public void flush() throws IOException {
    flush(targets);
  }

  /** Completes the operations and ends the epoch, once. */
  public void close() throws IOException {
    if (closed.getAndSet(true)) {
      return;
    }
    if (fenced) {
      window.endFence();
    } else {
      window.call("unlock", targets, 0, caller -> window.unlock(caller, targets));
    }
  }

  private void flush(List<Target> involved) throws IOException {
    requireOpen();
    window.call("flush", involved, 0, caller -> OpenWindow.flush(caller, involved, true));
  }

  private void operate(String name, Target target, TargetLayout placement, OpenWindow.Step step)
      throws IOException {
    requireOpen();
    placement.requireWithin(target.rank, target.sizeBytes);
    long bytes = placement.sizeBytes();
    window.call(
        name,
        List.of(target),
        bytes,
        caller -> {
          try {
            if (bytes > 0) {
              step.run(caller);
            }
          } catch (RuntimeException e) {
            window.abandon(name, e);
            throw e;
          }
        });
  }

  private void requireOpen() {
    if (closed.get()) {
      throw new IllegalStateException("the epoch is closed");
    }
  }
}
