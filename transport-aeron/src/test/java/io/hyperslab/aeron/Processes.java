package io.hyperslab.aeron;

import static org.assertj.core.api.Assertions.assertThat;

import io.hyperslab.aeron.host.Setting;
import io.hyperslab.aeron.host.Threads;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;

/** Starts and finds processes that run {@link Frames}. */
final class Processes {
  static final List<String> QUICK = List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC");

  private Processes() {}

  /** A rank that no launcher watches; the caller sets the variables that place it. */
  static ProcessBuilder rank(Path memory, int rank, String scenario, Path notes) {
    return java(memory, notes.resolve("log-" + rank), Frames.class, scenario, "" + notes);
  }

  private static ProcessBuilder java(Path memory, Path log, Class<?> main, String... args) {
    List<String> line = new ArrayList<>();
    line.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    line.addAll(QUICK);
    ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
        .filter(flag -> flag.startsWith("--") && !flag.startsWith("--add-modules"))
        .forEach(line::add);
    line.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
    line.addAll(List.of(args));
    ProcessBuilder builder = new ProcessBuilder(line);
    builder.environment().put(Setting.SHM_DIR.variable(), memory.toString());
    return builder.redirectErrorStream(true).redirectOutput(log.toFile());
  }

  /** A rank's process, once it has exchanged frames with every other. */
  static ProcessHandle of(Path notes, int rank) throws IOException {
    Path note = notes.resolve("pid-" + rank);
    await(() -> Files.exists(note));
    return ProcessHandle.of(Long.parseLong(Files.readString(note))).orElseThrow();
  }

  static int statusOf(Process process) {
    await(() -> !process.isAlive());
    return process.exitValue();
  }

  static void await(BooleanSupplier condition) {
    Instant deadline = Instant.now().plusSeconds(90);
    while (!condition.getAsBoolean()) {
      assertThat(Instant.now()).isBefore(deadline);
      Threads.pause(10_000_000);
    }
  }
}
