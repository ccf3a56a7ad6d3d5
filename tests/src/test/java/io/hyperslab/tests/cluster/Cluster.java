package io.hyperslab.tests.cluster;

import io.hyperslab.tests.support.Background;
import io.hyperslab.tests.support.Jvm;
import io.hyperslab.tests.support.Shared;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Four ranks on three {@link Hosts}. Ranks 0 and 3 share one, so IPC and UDP are mixed. */
final class Cluster implements AutoCloseable {
  static final int RANKS = 4;
  static final String QUICK = "-XX:TieredStopAtLevel=1";

  /** The options of a rank that no launcher starts. */
  static final List<String> JVM_OPTIONS =
      List.of("@" + Shared.project().resolve("cli/src/dist/lib/jvm.options"), QUICK);

  final Hosts hosts = new Hosts();
  final List<Background> ranks = new ArrayList<>();

  static int hostOf(int rank) {
    return rank % Hosts.COUNT;
  }

  /** Starts the ranks, which meet and keep their shared memory in new folders inside this one. */
  void start(Path folder, int livenessSeconds, Class<?> main, Object... arguments)
      throws IOException {
    for (int rank = 0; rank < RANKS; rank++) {
      Path memory = Files.createDirectories(memoryOf(folder, hostOf(rank)));
      ProcessBuilder command = Jvm.command(JVM_OPTIONS, main, arguments);
      command
          .environment()
          .putAll(
              Map.of(
                  "HYPERSLAB_RANK",
                  "" + rank,
                  "HYPERSLAB_SIZE",
                  "" + RANKS,
                  "HYPERSLAB_JOB_DIR",
                  folder.resolve("meeting").toString(),
                  "HYPERSLAB_INTERFACE",
                  Hosts.INTERFACE,
                  "HYPERSLAB_LIVENESS_SECONDS",
                  "" + livenessSeconds,
                  "HYPERSLAB_SHM_DIR",
                  memory.toString()));
      ranks.add(new Background(hosts.on(hostOf(rank), command)));
    }
  }

  static Path memoryOf(Path folder, int host) {
    return folder.resolve("memory-" + host);
  }

  @Override
  public void close() throws IOException {
    try (hosts) {
      for (Background rank : ranks) {
        rank.close();
      }
    }
  }
}
