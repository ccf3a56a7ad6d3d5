package io.hyperslab.tests.release;

import static java.nio.channels.FileChannel.MapMode.READ_ONLY;

import java.lang.foreign.Arena;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Semaphore;

/** Leaks one thing after another, and prints what {@link Holdings} makes of each. */
final class Leaks {
  private static final List<Object> KEPT = new ArrayList<>();

  private Leaks() {}

  /** Takes a folder and the shared-memory folder. */
  public static void main(String[] args) throws Exception {
    Path folder = Path.of(args[0]);
    Path shared = Path.of(args[1]);
    Path file = Files.writeString(folder.resolve("file"), "text");
    Runnable forever = new Semaphore(0)::acquireUninterruptibly;
    List<Callable<Object>> leaks =
        List.of(
            () -> "nothing",
            () -> FileChannel.open(file),
            () -> {
              try (var channel = FileChannel.open(file)) {
                return channel.map(READ_ONLY, 0, 4, Arena.global());
              }
            },
            () -> Thread.ofPlatform().daemon().start(forever),
            () -> Thread.ofVirtual().start(forever),
            () -> Files.createFile(shared.resolve("left")),
            () -> new byte[2 * Holdings.SLACK_BYTES],
            () -> Arena.global().allocate(2 * Holdings.SLACK_BYTES));
    Thread.ofVirtual().start(() -> {}).join();
    Holdings.now(folder, shared); // Loads what counting needs.
    for (Callable<Object> leak : leaks) {
      Holdings before = Holdings.now(folder, shared);
      KEPT.add(leak.call());
      IO.println(Holdings.now(folder, shared).beyond(before));
    }
  }
}
