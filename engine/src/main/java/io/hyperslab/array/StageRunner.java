package io.hyperslab.array;

import io.hyperslab.internal.arrays.format.Stages;
import io.hyperslab.internal.ranks.vote.Agreement.Step;
import io.hyperslab.internal.ranks.vote.Agreement.Task;
import io.hyperslab.internal.ranks.vote.Vote;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs the stages that a format has planned, with a vote after each that can fail on one rank. */
final class StageRunner implements Stages {
  private enum Kind {
    LOCAL,
    EACH_RANK,
    FILL,
    ROOT
  }

  private record Stage(Kind kind, Step step) {}

  private final DiskFile disk;
  private final Vote vote;
  private final String call;

  /** The stages to come, the next one last. */
  private final List<Stage> waiting = new ArrayList<>();

  private final List<Stage> added = new ArrayList<>();
  private final List<Runnable> undo = new ArrayList<>();
  private boolean unfinished;
  private @Nullable Exception rootFailure;

  StageRunner(DiskFile disk, String call) {
    this.disk = disk;
    this.vote = disk.vote();
    this.call = call;
  }

  @Override
  public void then(Step step) {
    added.add(new Stage(Kind.LOCAL, step));
  }

  @Override
  public void onEachRank(Step step) {
    added.add(new Stage(Kind.EACH_RANK, step));
  }

  @Override
  public void fill(Step step) {
    added.add(new Stage(Kind.FILL, step));
  }

  @Override
  public void onRoot(Step step) {
    added.add(new Stage(Kind.ROOT, step));
  }

  @Override
  public void fromRoot(Task<byte[]> task, Receiver<byte[]> receiver) {
    onRoot(() -> vote.announce(task.call()));
    then(() -> receiver.accept(vote.news()));
  }

  @Override
  public void gather(Task<byte[]> task, Receiver<List<byte[]>> receiver) {
    var mine = new ArrayList<byte[]>(1);
    onEachRank(() -> mine.add(task.call()));
    then(() -> receiver.accept(disk.ranks().allGather(mine.getFirst())));
  }

  @Override
  public void truncate(long sizeBytes) {
    then(() -> disk.storage().truncate(sizeBytes));
  }

  @Override
  public void rewrite(long sizeBytes, Rewriter rewriter) {
    then(() -> disk.rewrite(sizeBytes, rewriter));
  }

  @Override
  public void onFailure(Runnable step) {
    undo.add(step);
  }

  @Override
  public void keep() {
    undo.clear();
  }

  /** Runs all that has been added. Collective. */
  void run() throws IOException {
    Stage stage = null;
    unfinished = false;
    try {
      while (!added.isEmpty() || !waiting.isEmpty()) {
        while (!added.isEmpty()) {
          waiting.add(added.removeLast());
        }
        stage = waiting.removeLast();
        run(stage);
      }
    } catch (IOException | RuntimeException e) {
      for (Runnable step : undo.reversed()) {
        step.run();
      }
      rootFailure = undo.isEmpty() && stage != null && stage.kind == Kind.ROOT ? e : null;
      if (undo.isEmpty() && stage != null && stage.kind == Kind.FILL) {
        unfinished = true;
        waiting.add(stage);
      }
      throw e;
    }
  }

  /** Returns why rank 0's own work stopped, if it did and nothing undid it. */
  @Nullable Exception rootFailure() {
    return rootFailure;
  }

  /** Tells whether a change stopped where it was filling, and must be {@link #run} again. */
  boolean isUnfinished() {
    return unfinished;
  }

  private void run(Stage stage) throws IOException {
    if (stage.kind == Kind.LOCAL) {
      stage.step.run();
      return;
    }
    vote.begin(call);
    try {
      if (stage.kind != Kind.ROOT || disk.rank() == 0) {
        disk.requireUntouched();
        if (stage.kind == Kind.ROOT) {
          disk.asRoot(stage.step);
        } else {
          stage.step.run();
        }
        disk.flushForPeers();
      }
    } catch (IOException | RuntimeException e) {
      vote.fail(e);
    }
    vote.cast();
  }
}
