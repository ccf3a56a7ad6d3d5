package io.hyperslab.tests.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.hyperslab.tests.support.Cli;
import io.hyperslab.tests.support.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class Cdf5BenchTest {
  @TempDir Path folder;

  /** The dump without its first line, which holds the file's name. */
  private static String dump(Path file) throws IOException {
    return Tools.run("ncdump", file).ok().split("\n", 2)[1];
  }

  @Tag("reference")
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 4, 6})
  void fileIsValidAndEqualsThePeers(int ranks) throws IOException {
    Path theirs = folder.resolve("peer.nc");
    Tools.peer("openmpi", ranks, "cdf5", theirs, 5, 1);
    for (List<String> flags :
        List.of(List.<String>of(), List.of("-b"), List.of("-c"), List.of("-b", "-c"))) {
      Path ours = folder.resolve("ours.nc");
      String kind = flags.size() == 1 ? "threads" : "processes";
      Tools.Result run =
          Cli.run("bench", "cdf5", "-np", ranks, "--ranks", kind, "-l", 5, "-r", "-q", flags, ours);
      assertThat(run.ok() + run.err()).isEmpty();
      Tools.run("ncvalidator", ours).ok();
      assertThat(Tools.run("ncdump", "-k", ours).ok()).isEqualTo("cdf5\n");
      assertThat(dump(ours)).isEqualTo(dump(theirs));
    }
  }

  @Test
  void reportsInEachStyle() throws IOException {
    List<Object> bench = List.of("bench", "cdf5", "-r", "-i", 2, folder.resolve("a b:µ.nc"));
    assertThat(Cli.run(bench, "--report", "lines").ok())
        .matches("cdf5.write [0-9.]+ MiB/s\ncdf5.read [0-9.]+ MiB/s\n");
    assertThat(Cli.run(bench, "--ranks", "threads", "--sync", "--hint", "colour=red").ok())
        .contains("to disk", "cb_nodes", "striping_unit", "first (cold)")
        .containsPattern("unknown hints +colour");
    JsonObject facts =
        JsonParser.parseString(Cli.run(bench, "--ranks", "threads", "--report", "json").ok())
            .getAsJsonObject()
            .getAsJsonObject("facts");
    long headerBytes = facts.get("header bytes").getAsLong();
    assertThat(facts.get("bytes expected").getAsLong()).isEqualTo(200_020 + headerBytes + 8);
    assertThat(facts.get("bytes counted")).isEqualTo(facts.get("bytes expected"));
    assertThat(folder.toFile().list()).containsExactly("a b:µ.nc");
  }

  @Tag("heavy")
  @Test
  void largeCheckpointFitsASmallHeap() throws IOException {
    Path file = folder.resolve("a.nc");
    Cli.run("bench", "cdf5", "-l", 200, "-r", "-q", "-J-Xmx64m", file).ok();
    assertThat(Files.size(file)).isGreaterThan(1_600_000_000);
  }

  @Test
  void missingFolderIsOneMessage() throws IOException {
    Tools.Result run = Cli.run("bench", "cdf5", folder.resolve("none/a.nc"));
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.err().lines()).singleElement().asString().contains("none does not exist");
  }

  @ParameterizedTest
  @CsvSource({"--colour,Unknown option", "-l0,-l", "-np=x,-np", "--report=xml,--report"})
  void wrongUsageIsOneMessage(String flag, String named) throws IOException {
    Tools.Result run = Cli.run("bench", "cdf5", flag, folder.resolve("a.nc"));
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err().lines()).singleElement().asString().contains(named);
    assertThat(folder).isEmptyDirectory();
  }

  @Tag("reference")
  @Test
  void fullDiskIsOneMessage() throws IOException {
    List<String> bench = Cli.command("bench", "cdf5", "-l", 50, folder.resolve("a.nc")).command();
    String mount = "mount -t tmpfs -o size=1m small \"$0\" && exec \"$@\"";
    Tools.Result run = Tools.run("unshare", "--mount", "sh", "-c", mount, folder, bench);
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.err().lines()).singleElement().asString().contains("No space left", "a.nc");
  }
}
