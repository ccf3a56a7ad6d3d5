package io.hyperslab.tests.cdf;

import static org.assertj.core.api.Assertions.assertThat;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.FileOptions;
import io.hyperslab.cdf.Cdf;
import io.hyperslab.schema.Variable;
import io.hyperslab.tests.support.Jvm;
import io.hyperslab.tests.support.Tools;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Kills writers at random instants, and reads what is left, also with netCDF-C. */
class KillTest {
  private static final List<String> QUICK_START =
      List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData", "-Xmx64m");
  private static final String CHECK =
      """
      import sys, netCDF4, numpy as np
      for path, acknowledged in zip(sys.argv[1::2], sys.argv[2::2]):
          with netCDF4.Dataset(path) as file:
              file.set_auto_mask(False)
              count = len(file.dimensions["time"])
              assert count - int(acknowledged) in (0, 1), (path, count, acknowledged)
              assert np.array_equal(file["stamp"][:], 1 + np.arange(count)), path
              assert np.array_equal(file["wide"][:].ravel(), 1 + np.arange(count * 1500)), path
              added = [name for name in file.variables if name.startswith("added")]
              if "history" in file.ncattrs():
                  assert set(file.history) == {"h"} and len(added) >= (count + 4) // 8, path
              for name in added:
                  assert (file[name][...] == -32767).all(), (path, name)
      print("read", len(sys.argv) // 2)
      """;

  @TempDir Path folder;

  private record Remains(Path path, long acknowledged, boolean fills) {}

  @Test
  void aKilledWritersFileOpensWithWhatItCommitted() throws IOException {
    for (Remains remains : killMany(6, false)) {
      try (ArrayFile file = ArrayFile.open(remains.path())) {
        int count = (int) file.recordCount();
        assertThat(count - remains.acknowledged()).isBetween(0L, 1L);
        assertThat(file.readInts(file.variable("wide")))
            .isEqualTo(IntStream.rangeClosed(1, count * Victim.WIDTH).toArray());
      }
      appendPartOfARecord(remains);
    }
  }

  @Test
  @Tag("reference")
  @Tag("heavy")
  void everyCommittedRecordSurvives200Kills() throws IOException {
    List<Remains> all = killMany(200, false);
    requireReadable(all);
    int tails = 0;
    for (Remains remains : all) {
      tails += appendPartOfARecord(remains) ? 1 : 0;
    }
    assertThat(tails).as("kills that left an uncommitted tail").isPositive();
  }

  @Test
  @Tag("reference")
  @Tag("heavy")
  void anInterruptedRedefinitionLosesNothing() throws IOException {
    List<Remains> all = killMany(30, true);
    requireReadable(all);
    for (Remains remains : all) {
      appendPartOfARecord(remains);
      Tools.run("ncvalidator", remains.path()).ok();
      assertThat(Tools.run("ncdump", "-h", remains.path()).ok()).doesNotContain("_HeaderSpacer");
    }
  }

  private List<Remains> killMany(int count, boolean redefines) {
    return IntStream.range(0, count)
        .parallel()
        .mapToObj(seed -> {
          try {
            return kill(seed, redefines);
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        })
        .toList();
  }

  private Remains kill(int seed, boolean redefines) throws IOException {
    var random = new SplittableRandom(seed);
    Path path = folder.resolve(seed + ".nc");
    boolean fills = redefines || random.nextBoolean();
    int ranks = random.nextInt(4) == 0 ? 2 : 1;
    Process victim =
        Jvm.command(
                QUICK_START, Victim.class, path, Cdf.values()[seed % 3], ranks, fills, redefines)
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    try (BufferedReader counts = victim.inputReader()) {
      String last = "";
      for (int left = 1 + random.nextInt(20); left > 0; left--) {
        last = counts.readLine();
        assertThat(last).as("the writer's report of a commit").isNotNull();
      }
      LockSupport.parkNanos(random.nextLong(3_000_000));
      // Unlike Process.destroyForcibly, this leaves the pipe open.
      victim.toHandle().destroyForcibly();
      assertThat(victim.onExit().join().exitValue()).as("killed by signal 9").isEqualTo(137);
      return new Remains(
          path, Long.parseLong(counts.lines().reduce(last, (_, next) -> next)), fills);
    } finally {
      victim.destroyForcibly();
    }
  }

  private static void requireReadable(List<Remains> all) throws IOException {
    List<?> arguments =
        all.stream().map(each -> List.of(each.path(), each.acknowledged())).toList();
    assertThat(Tools.python(CHECK, arguments)).isEqualTo("read " + all.size() + "\n");
  }

  /** Returns whether reopening had a tail to drop. */
  private static boolean appendPartOfARecord(Remains remains) throws IOException {
    long sizeBytes = Files.size(remains.path());
    FileOptions filled = FileOptions.defaults().writable();
    boolean hadTail;
    try (ArrayFile file =
        ArrayFile.open(remains.path(), remains.fills() ? filled : filled.withoutFill())) {
      hadTail = Files.size(remains.path()) < sizeBytes;
      file.writeLong(file.variable("wide"), -1, file.recordCount(), 0);
    }
    try (ArrayFile file = ArrayFile.open(remains.path())) {
      long last = file.recordCount() - 1;
      int[] expected = new int[Victim.WIDTH];
      Arrays.fill(expected, remains.fills() ? -2147483647 : 0);
      assertThat(file.readLong(file.variable("stamp"), last)).isEqualTo(expected[0]);
      expected[0] = -1;
      Variable wide = file.variable("wide");
      assertThat(file.readInts(wide, file.record(wide, last))).isEqualTo(expected);
    }
    return hadTail;
  }
}
