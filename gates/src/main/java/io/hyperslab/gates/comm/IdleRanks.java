package io.hyperslab.gates.comm;

import io.hyperslab.comm.Communicator;
import io.hyperslab.comm.Ranks;
import io.hyperslab.window.Window;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;

/**
 * Two ranks that sleep and lend their handles. One thread then plays both, so a gate measures the
 * library's own work, and not the distance between two cores.
 */
final class IdleRanks {
  /** One rank's handles. */
  record Rank(Communicator world, Window window) {}

  private final List<CompletableFuture<Rank>> ranks =
      List.of(new CompletableFuture<>(), new CompletableFuture<>());
  private final CompletableFuture<Boolean> released = new CompletableFuture<>();
  private final FutureTask<Boolean> job;

  IdleRanks(long windowBytes) {
    job = new FutureTask<>(() -> run(windowBytes));
    Thread.ofPlatform().daemon().start(job);
  }

  Rank get(int rank) {
    return ranks.get(rank).orTimeout(1, TimeUnit.MINUTES).join();
  }

  void release() throws Exception {
    released.complete(true);
    job.get();
  }

  private boolean run(long windowBytes) throws IOException {
    Ranks.threads(2)
        .run(world -> {
          try (Window window = Window.allocate(world, windowBytes)) {
            ranks.get(world.rank()).complete(new Rank(world, window));
            released.join();
          }
        });
    return true;
  }
}
