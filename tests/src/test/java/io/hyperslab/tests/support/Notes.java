package io.hyperslab.tests.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** A folder through which a test and its ranks talk, even after their job has failed. */
public record Notes(Path folder) {
  private static final long DEADLINE_SECONDS = 120;

  /** Leaves a note, which is never seen half written. */
  public void write(String name, Object text) throws IOException {
    Path draft = Files.writeString(folder.resolve(name + ".draft"), String.valueOf(text));
    Files.move(draft, folder.resolve(name));
  }

  /** Waits for a note, and returns its text. */
  public String read(String name) throws IOException {
    await("the note " + name, () -> Files.exists(folder.resolve(name)));
    return Files.readString(folder.resolve(name));
  }

  /** Waits for a note, and returns when it was written. */
  public Instant timeOf(String name) throws IOException {
    read(name);
    return Files.getLastModifiedTime(folder.resolve(name)).toInstant();
  }

  /** Says that this process is a rank that has got ready. */
  public void ready(int rank) throws IOException {
    write("ready-" + rank, ProcessHandle.current().pid());
  }

  /** Waits until a rank is ready, and returns its process id. */
  public long processOf(int rank) throws IOException {
    return Long.parseLong(read("ready-" + rank));
  }

  /** Waits for a condition, and fails if it does not come. */
  public static void await(String what, BooleanSupplier condition) {
    Instant deadline = Instant.now().plusSeconds(DEADLINE_SECONDS);
    while (!condition.getAsBoolean()) {
      assertThat(Instant.now()).as("waiting for " + what).isBefore(deadline);
      LockSupport.parkNanos(10_000_000);
    }
  }
}
