package io.hyperslab.tests.release;

import static org.assertj.core.api.Assertions.assertThat;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.schema.Group;
import io.hyperslab.tests.support.Cli;
import io.hyperslab.tests.support.Tools;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Kills the example solver on four ranks, and restarts it on three. */
@Tag("reference")
class HeatSolverTest {
  private static final Path SOLVER = ExamplesTest.source("HeatSolver");

  @Test
  void restartGivesTheResultOfAnUnbrokenRun(@TempDir Path broken, @TempDir Path unbroken)
      throws IOException {
    killAfter("saved step 30", broken);
    long saved;
    try (var file = ArrayFile.open(broken.resolve("heat.nc"))) {
      saved = file.attribute(Group.ROOT, "step").orElseThrow().numbers().getLong(0);
    }
    assertThat(saved).isGreaterThanOrEqualTo(30);

    long steps = saved + 25;
    assertThat(Tools.run(solver(3, steps, broken)).ok()).startsWith("starting at step " + saved);
    Tools.run(solver(1, steps, unbroken)).ok();

    String script =
        """
        import sys, xarray
        one, other = (xarray.open_dataset(folder + "/heat.nc") for folder in sys.argv[1:])
        print(one.identical(other), one.step, float(one.temperature[1, 12, 12]) > 10)
        """;
    assertThat(Tools.python(script, broken, unbroken)).isEqualTo("True " + steps + " True\n");
  }

  @Test
  void aSolverThatIsAskedToStopSavesItsStep(@TempDir Path folder) throws IOException {
    Process launcher = solver(2, Long.MAX_VALUE, folder).redirectErrorStream(true).start();
    List<String> last;
    try (BufferedReader output = launcher.inputReader()) {
      assertThat(output.lines().anyMatch("saved step 10"::equals)).isTrue();
      launcher.toHandle().destroy();
      last = output.lines().toList();
      assertThat(launcher.onExit().join().exitValue()).isEqualTo(128 + 15);
    } finally {
      launcher.descendants().forEach(ProcessHandle::destroyForcibly);
    }
    try (var file = ArrayFile.open(folder.resolve("heat.nc"))) {
      long saved = file.attribute(Group.ROOT, "step").orElseThrow().numbers().getLong(0);
      assertThat(last).filteredOn(line -> line.startsWith("saved")).endsWith("saved step " + saved);
    }
    assertThat(folder).isDirectoryNotContaining("glob:**.part");
  }

  private static void killAfter(String line, Path folder) throws IOException {
    Process launcher = solver(4, Long.MAX_VALUE, folder).redirectErrorStream(true).start();
    try (BufferedReader output = launcher.inputReader()) {
      assertThat(output.lines().anyMatch(line::equals)).as(line).isTrue();
    } finally {
      launcher.descendants().forEach(ProcessHandle::destroyForcibly);
      assertThat(launcher.onExit().join().exitValue()).isEqualTo(1);
    }
  }

  private static ProcessBuilder solver(int ranks, long steps, Path folder) {
    return Cli.command("run", "-np", ranks, SOLVER, steps).directory(folder.toFile());
  }
}
