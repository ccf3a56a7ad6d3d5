package io.hyperslab.internal.ranks.onesided;

import io.hyperslab.JobFailedException;
import io.hyperslab.internal.ranks.message.Caller;
import io.hyperslab.internal.ranks.message.Operation;
import io.hyperslab.internal.ranks.message.RankGroup;
import java.io.IOException;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * The time in which this rank's memory is open to some origins. It tells each of them so, and each
 * tells it when its own epoch has ended.
 */
public final class OpenPost {
  private final OpenWindow window;
  private final List<Target> origins;
  private final List<Operation> completions = new ArrayList<>();
  private final AtomicBoolean closed = new AtomicBoolean();

  OpenPost(OpenWindow window, List<Target> origins) {
    this.window = window;
    this.origins = origins;
  }

  void begin(Caller caller) throws JobFailedException {
    VarHandle.fullFence();
    for (Target origin : origins) {
      completions.add(origin.served.listen(WindowRequest.COMPLETED_TAG));
      origin.served.signal(caller, WindowRequest.POSTED_TAG);
    }
  }

  /** Moves traffic, and returns whether every origin has ended its epoch. */
  public boolean isComplete() throws IOException {
    RankGroup group = window.group();
    try (Caller caller = group.endpoint().enterUntraced(group, "Post.isComplete")) {
      caller.poll();
      return completions.stream().allMatch(Operation::isDone);
    }
  }

  /** Waits until every origin has ended its epoch, once. */
  public void close() throws IOException {
    if (!closed.getAndSet(true)) {
      window.call("Post.close", origins, 0, this::end);
    }
  }

  private void end(Caller caller) throws JobFailedException {
    for (Operation completion : completions) {
      caller.await(completion);
    }
    VarHandle.fullFence();
    window.endPost();
  }
}
