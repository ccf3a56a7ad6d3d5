package io.hyperslab.tests.comm;

import static org.assertj.core.api.Assertions.assertThat;

import io.hyperslab.aeron.Launcher;
import io.hyperslab.comm.Ranks;
import io.hyperslab.comm.SimulatedHosts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The one suite on every kind of rank. A rank that finds a wrong result fails its job. */
@Timeout(300)
class ContractTest {
  private static final String[] COLLECTIVES = {
    "movements", "reductions", "overlaps", "groups", "started"
  };

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 5, 8})
  void onThreads(int size) throws IOException {
    runOnEvery(size, Ranks.threads(size));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void onProcesses(int size, @TempDir Path folder) throws IOException {
    launch(size, false, folder, List.of());
  }

  @Tag("heavy")
  @ParameterizedTest
  @ValueSource(ints = {5, 8})
  void onManyProcesses(int size, @TempDir Path folder) throws IOException {
    launch(size, false, folder, List.of());
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void overUdp(int size, @TempDir Path folder) throws IOException {
    launch(size, true, folder, List.of());
  }

  @Tag("heavy")
  @ParameterizedTest
  @ValueSource(ints = {3, 5, 8})
  void overUdpOnManyRanks(int size, @TempDir Path folder) throws IOException {
    launch(size, true, folder, List.of());
  }

  @Test
  void onProcessesThatMakeNoLinuxCall(@TempDir Path folder) throws IOException {
    launch(2, false, folder, List.of("-Dhyperslab.portable=true"));
  }

  @Test
  void sixteenThreadsStarveNone() throws IOException {
    runOnEvery(16, Ranks.threads(16), COLLECTIVES);
  }

  @Tag("heavy")
  @Test
  void sixteenProcessesStarveNone(@TempDir Path folder) throws IOException {
    launch(16, false, folder, List.of(), COLLECTIVES);
  }

  @ParameterizedTest
  @ValueSource(strings = {"0001122", "0120120", "012", "0111111111"})
  void onSimulatedHosts(String hosts) throws IOException {
    runOnEvery(hosts.length(), SimulatedHosts.of(hosts).ranks(), COLLECTIVES);
  }

  @Test
  void withTinyFramesAndBuffers() throws IOException {
    runOnEvery(3, new SimulatedHosts(3, rank -> rank / 2).cramped());
  }

  @ParameterizedTest
  @ValueSource(strings = {"00", "00000", "012", "0001122"})
  void noCallCountsOnASendReturningEarly(String hosts) throws IOException {
    runOnEvery(hosts.length(), SimulatedHosts.of(hosts).unbuffered());
  }

  private static void runOnEvery(int size, Ranks ranks, String... parts) throws IOException {
    AtomicInteger passed = new AtomicInteger();
    ranks.run(world -> {
      ContractSuite.run(world, parts);
      passed.incrementAndGet();
    });
    assertThat(passed).hasValue(size);
  }

  private static void launch(
      int size, boolean udp, Path folder, List<String> options, String... parts)
      throws IOException {
    Launcher.ranks(size)
        .withUdp(udp)
        .withJvmOptions(
            Stream.concat(Stream.of("-XX:TieredStopAtLevel=1", "-ea"), options.stream()).toList())
        .run(
            Rank.class.getName(),
            Stream.concat(Stream.of(folder.toString()), Stream.of(parts)).toList());
    assertThat(folder.toFile().list()).hasSize(size);
  }

  /** Leaves a file in the first argument's folder once it has passed. */
  static final class Rank {
    private Rank() {}

    public static void main(String[] args) throws Exception {
      ContractSuite.main(Arrays.copyOfRange(args, 1, args.length));
      Files.createTempFile(Path.of(args[0]), "passed", "");
    }
  }
}
