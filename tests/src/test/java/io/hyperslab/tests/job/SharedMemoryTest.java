package io.hyperslab.tests.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.hyperslab.tests.support.Tools;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Jobs in a mount namespace with a /dev/shm of their own, as in a container. */
@Tag("reference")
class SharedMemoryTest {
  private static final String TRAFFIC = Traffic.class.getName();
  private static final String SCRIPT =
      """
      mount -t tmpfs -o size="$0" none /dev/shm || exit 99
      "$@"
      status=$?
      ls /dev/shm >&2
      exit $status
      """;

  /** What the job leaves in shared memory is listed on its standard error. */
  private static Tools.Result contained(String size, Object... arguments) throws IOException {
    ProcessBuilder command = Jobs.run(Path.of(""), arguments);
    command.command().addAll(0, List.of("unshare", "--mount", "sh", "-c", SCRIPT, size));
    return Tools.run(command);
  }

  @ParameterizedTest
  @CsvSource({"2, ipc, 64m", "2, udp, 64m", "5, ipc, 64m"})
  void aJobShrinksToFit(int ranks, String transport, String size) throws IOException {
    Tools.Result result = contained(size, "-np", ranks, "--transport", transport, TRAFFIC, 70);
    assertThat(result.ok()).contains("/dev/shm/hyperslab-");
    assertThat(result.err()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"2, 8m, 2 ranks need 14 MiB", "32, 64m, 32 ranks need 208 MiB"})
  void aJobThatCannotFitSaysSo(int ranks, String size, String refusal) throws IOException {
    Tools.Result result = contained(size, "-np", ranks, TRAFFIC, 1);
    assertThat(result.err().lines())
        .singleElement()
        .asString()
        .contains(refusal, "HYPERSLAB_SHM_DIR");
    assertThat(result.status()).isEqualTo(1);
  }

  /**
   * With room to spare, a rank maps its own logs, its peers' logs to it, and the driver's files.
   */
  @Test
  void aRankTakesLessThan64MiBHoweverMuchIsFree() throws IOException {
    long bytes = 0;
    for (String line : contained("4g", "-np", 3, TRAFFIC, 1).ok().lines().toList()) {
      if (line.contains("/dev/shm/")) {
        String[] range = line.split("[- ]", 3);
        bytes += Long.parseLong(range[1], 16) - Long.parseLong(range[0], 16);
      }
    }
    // Each log has two ends, so rank 0 sees twice its share of them.
    assertThat(bytes / 2).isBetween(1L << 20, 64L << 20);
  }

  @ParameterizedTest
  @CsvSource({"ipc", "udp"})
  void aPortableJobKeepsOutOfDevShm(String transport) throws IOException {
    Tools.Result result =
        contained("4k", "--transport", transport, "-J-Dhyperslab.portable=true", TRAFFIC, 4);
    assertThat(result.ok()).contains("/hyperslab-host-").doesNotContain("/dev/shm");
    assertThat(result.err()).isEmpty();
  }
}
