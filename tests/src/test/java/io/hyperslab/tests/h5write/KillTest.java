package io.hyperslab.tests.h5write;

import static org.assertj.core.api.Assertions.assertThat;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.FileOptions;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Variable;
import io.hyperslab.tests.support.Jvm;
import io.hyperslab.tests.support.Tools;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** After a kill at any instant, h5py finds every committed step, and nothing else resurfaces. */
class KillTest {
  private static final int KILLS = Integer.getInteger("h5write.kills", 200);

  private static final String JUDGE =
      """
      import h5py, netCDF4, sys
      for path in sys.argv[1:]:
          committed = int(path.rsplit('-', 1)[1])
          with h5py.File(path) as f:
              steps = sorted(int(name[5:]) for name in f if name.startswith('Step#'))
              assert steps == list(range(len(steps))) and committed <= len(steps) <= committed + 1, path
              for step in steps:
                  group = f['Step#%d' % step]
                  assert (group['field'][:] == step + 1).all() and group.attrs['label'] == ['step %d' % step], path
              for name in 'plain', 'packed', 'time':
                  rows = f[name][:]
                  assert len(rows) >= committed and all((r == i + 1).all() for i, r in enumerate(rows)), path
              assert f['log'][0].startswith(b'step') and len(f['log'][:]) == 4, path
              assert len(dict(f.attrs)) >= min(committed, 20) and f['plain'].dims[0][0] == f['time'], path
          if 'netcdf4' in path:
              with netCDF4.Dataset(path) as n:
                  assert n['packed'][committed - 1, 0] == committed, path
          print('whole')
      """;

  @TempDir Path folder;

  @Test
  void aKilledWritersFileOpensWithWhatItCommitted() throws Exception {
    for (int kill = 0; kill < 4; kill++) {
      Path path = killed(kill, 3 + kill, 700_000L * kill);
      long committed = Long.parseLong(path.toString().replaceAll(".*-", ""));
      try (ArrayFile file = ArrayFile.open(path)) {
        int steps = (int) file.recordCount();
        assertThat(steps - committed).isBetween(0L, 1L);
        int[] rows =
            IntStream.range(0, steps * StepWriter.ROW).map(i -> 1 + i / StepWriter.ROW).toArray();
        assertThat(file.readInts(file.variable("plain"))).isEqualTo(rows);
        assertThat(file.readInts(file.variable("packed"))).isEqualTo(rows);
        assertThat(file.readInts(file.variable("Step#" + (steps - 1) + "/field")))
            .containsOnly(steps);
      }
      growsClean(path);
    }
  }

  @Test
  @Tag("reference")
  @Tag("heavy")
  void twoHundredKills() throws Exception {
    var random = new Random(7);
    var files = new ArrayList<Path>();
    for (int kill = 0; kill < KILLS; kill++) {
      files.add(killed(kill, 1 + random.nextInt(24), random.nextInt(3_000_000)));
    }
    judge(files);
  }

  private static void judge(List<Path> files) throws IOException {
    assertThat(Tools.python(JUDGE, files).lines()).hasSameSizeAs(files);
    for (Path path : files) {
      holdsOneCommit(path);
      growsClean(path);
    }
  }

  /**
   * Returns the file of a killed run; its name ends in the number of steps known to be committed.
   */
  private Path killed(int kill, int afterSteps, long afterNanos) throws Exception {
    String format = kill % 2 == 0 ? "hdf5" : "netcdf4";
    Path path = folder.resolve(format + "." + kill);
    var options =
        new ArrayList<>(
            List.of(
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "--enable-native-access=ALL-UNNAMED"));

    Process writer =
        Jvm.command(options, StepWriter.class, path, format, 1 + kill / 2 % 2)
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    try (BufferedReader lines = writer.inputReader()) {
      for (int step = 1; step <= afterSteps; step++) {
        assertThat(lines.readLine()).isEqualTo(Integer.toString(step));
      }
      LockSupport.parkNanos(afterNanos);
      writer.toHandle().destroyForcibly();
      assertThat(writer.waitFor()).as("the status of a killed process").isEqualTo(128 + 9);
      return Files.move(path, Path.of(path + "-" + (afterSteps + lines.lines().count())));
    } finally {
      writer.destroyForcibly();
    }
  }

  private static void holdsOneCommit(Path path) throws IOException {
    try (ArrayFile file = ArrayFile.open(path)) {
      long steps =
          file.links(Group.ROOT).stream().filter(l -> l.name().startsWith("Step#")).count();
      for (String name : List.of("plain", "packed", "time")) {
        int[] values = file.readInts(file.variable(name));
        assertThat(file.shape(file.variable(name)).length(0)).as("%s", path).isEqualTo(steps);
        assertThat(values[values.length - 1]).as("%s in %s", name, path).isEqualTo(steps);
      }
    }
  }

  private static void growsClean(Path path) throws IOException {
    try (ArrayFile file = ArrayFile.open(path, FileOptions.defaults().writable())) {
      Variable plain = file.variable("plain");
      long rows = file.shape(plain).length(0);
      file.extend(plain, Shape.of(rows + 7, StepWriter.ROW));
      Schema.Builder schema = Schema.builder();
      schema.fillValue(
          schema.variable("fresh", Primitive.INT32, schema.dimension("many", 5000)), 0);
      file.define(schema.build());
      file.commit();
      assertThat(file.readInts(file.variable("fresh"))).as("%s", path).containsOnly(0);
      for (String name : List.of("plain", "packed")) {
        assertThat(file.readInts(file.variable(name), Region.at(rows, 0).sized(7, StepWriter.ROW)))
            .as("%s in %s", name, path)
            .containsOnly(-1);
      }
      assertThat(file.readStrings(file.variable("log")).getFirst()).startsWith("step");
    }
  }
}
