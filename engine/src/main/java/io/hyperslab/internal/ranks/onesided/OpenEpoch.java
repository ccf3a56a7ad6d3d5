package io.hyperslab.internal.ranks.onesided;

import io.hyperslab.comm.Request;
import io.hyperslab.internal.ranks.memory.Usability;
import io.hyperslab.internal.ranks.message.Operation;
import io.hyperslab.internal.ranks.message.Requests;
import io.hyperslab.pack.Slab;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** One epoch. It checks each operation at the origin, so that a refused one changes nothing. */
public final class OpenEpoch {
  /** The target beyond a grid's wall, which is {@code Communicator.NO_RANK}. */
  public static final int NOBODY = -2;

  private final OpenWindow window;
  private final List<Target> targets;
  private final Kind kind;
  private final AtomicBoolean closed = new AtomicBoolean();

  /** How an epoch began, which decides how it ends. */
  enum Kind {
    LOCKED,
    FENCED,
    STARTED
  }

  OpenEpoch(OpenWindow window, List<Target> targets, Kind kind) {
    this.window = window;
    this.targets = targets;
    this.kind = kind;
  }

  /** Refuses a rank that this epoch does not cover. */
  public void requireCovers(int rank) {
    if (rank == NOBODY) {
      return;
    }
    Target target = window.target(rank);
    if (kind == Kind.STARTED && !targets.contains(target)) {
      throw new IllegalArgumentException(
          "this epoch was started on ranks %s, not rank %d"
              .formatted(targets.stream().map(each -> each.rank).toList(), rank));
    }
    if (targets.isEmpty()) {
      throw new IllegalArgumentException("this epoch locks no rank, so not rank " + rank);
    }
    if (targets.size() == 1 && targets.getFirst() != target) {
      throw new IllegalArgumentException(
          "this epoch locks rank %d, not rank %d".formatted(targets.getFirst().rank, rank));
    }
  }

  /** Copies to a rank's memory. */
  public void put(int rank, Slab source, TargetLayout placement) throws IOException {
    Usability.requireReadable(source);
    requireApart(rank, source, placement);
    operate("put", rank, placement, caller -> route(rank).put(caller, source, placement));
  }

  /** Copies from a rank's memory. */
  public void get(int rank, Slab result, TargetLayout placement) throws IOException {
    Usability.requireWritable(result);
    requireApart(rank, result, placement);
    operate("get", rank, placement, caller -> route(rank).get(caller, result, placement));
  }

  /** Starts a copy to a rank's memory. */
  public Request startPut(int rank, Slab source, TargetLayout placement) throws IOException {
    Usability.requireReadable(source);
    requireApart(rank, source, placement);
    @Nullable Operation[] left = {null};
    operate(
        "startPut",
        rank,
        placement,
        caller -> left[0] = route(rank).startPut(caller, source, placement));
    return Requests.of(Request.class, window.group(), left[0]);
  }

  /** Starts a copy from a rank's memory. */
  public Request startGet(int rank, Slab result, TargetLayout placement) throws IOException {
    Usability.requireWritable(result);
    requireApart(rank, result, placement);
    @Nullable Operation[] left = {null};
    operate(
        "startGet",
        rank,
        placement,
        caller -> left[0] = route(rank).startGet(caller, result, placement));
    return Requests.of(Request.class, window.group(), left[0]);
  }

  /** Changes a rank's memory, one element at a time atomically. */
  public void update(
      int rank, Update update, Slab operands, @Nullable Slab result, TargetLayout placement)
      throws IOException {
    Usability.requireReadable(operands);
    if (result != null) {
      placement.requireMatch(result);
      Usability.requireWritable(result);
      requireApart(rank, result, placement);
      // The two operands of a swap are read before its one result is stored.
      if (operands.sizeBytes() == result.sizeBytes()
          && !operands.coincidesWith(result)
          && operands.overlaps(result)) {
        throw new IllegalArgumentException(
            "the source and the result overlap; they may only be the very same bytes");
      }
    }
    requireApart(rank, operands, placement);
    operate(
        update.call(),
        rank,
        placement,
        caller -> route(rank).update(caller, update, operands, result, placement));
  }

  /** Waits until the operations so far are done at one rank. */
  public void flush(int rank) throws IOException {
    flush(rank == NOBODY ? List.of() : List.of(window.target(rank)));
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
    if (kind == Kind.FENCED) {
      window.endFence();
    } else if (kind == Kind.STARTED) {
      window.access("complete", targets, 0, caller -> window.endStart(caller, targets));
    } else {
      window.access("unlock", targets, 0, caller -> window.unlock(caller, targets));
    }
  }

  private void flush(List<Target> involved) throws IOException {
    requireOpen();
    window.access("flush", involved, 0, caller -> OpenWindow.flush(caller, involved, true));
  }

  private Route route(int rank) {
    return window.target(rank).route;
  }

  /** Refuses a buffer that is a part of the data at the target, which only its own rank can see. */
  private void requireApart(int rank, Slab buffer, TargetLayout placement) {
    if (rank != window.rank() || placement.sizeBytes() == 0) {
      return;
    }
    placement.requireWithin(rank, window.sizeBytes(rank));
    Slab data = placement.over(window.memory());
    if (!buffer.coincidesWith(data) && buffer.overlaps(data)) {
      throw new IllegalArgumentException("the buffer and the data at the target overlap");
    }
  }

  private void operate(String name, int rank, TargetLayout placement, OpenWindow.Step step)
      throws IOException {
    requireOpen();
    if (rank == NOBODY) {
      return;
    }
    Target target = window.target(rank);
    placement.requireWithin(target.rank, target.sizeBytes);
    long bytes = placement.sizeBytes();
    window.access(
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
