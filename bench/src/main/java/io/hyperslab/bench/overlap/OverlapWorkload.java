package io.hyperslab.bench.overlap;

import static io.hyperslab.pack.Primitive.FLOAT32;

import io.hyperslab.HyperslabException;
import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.Batch;
import io.hyperslab.array.FileOptions;
import io.hyperslab.bench.Bench;
import io.hyperslab.bench.Report;
import io.hyperslab.bench.Settings;
import io.hyperslab.bench.Timing;
import io.hyperslab.bench.Workload;
import io.hyperslab.comm.Communicator;
import io.hyperslab.comm.Operator;
import io.hyperslab.h5.NetCdf4;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;

/**
 * Steps of a stencil, each followed by a committed record: with no output, with blocking output,
 * and with output behind the next step. A step has as many sweeps as take about one write.
 *
 * @param path the file, which is replaced; the blocking run's lies beside it until they are
 *     compared
 * @param edge the side of each rank's cube
 * @param steps how many records to write
 */
public record OverlapWorkload(String path, int edge, int steps) implements Workload {
  private static final int WARM_UP_STEPS = 4;

  /** Runs one rank of a launched benchmark. */
  public static void main(String[] args) throws IOException {
    Bench.rank(args, in -> new OverlapWorkload(in.text(), in.number(), in.number()));
  }

  @Override
  public void run(Communicator world, Settings settings, Report report) throws IOException {
    var run = new Run(world, settings, new Stencil(edge), edge);
    Path behind = Path.of(path);
    Path blocking = Path.of(path + ".blocking");
    if (Files.exists(blocking)) {
      throw new HyperslabException(blocking + " is in the way; the benchmark needs that name too");
    }
    int sweeps = 0;
    // The first trial warms up. The second has every step, since a short file is written faster.
    for (int trialSteps : new int[] {WARM_UP_STEPS, steps}) {
      double sweep = run.compute(trialSteps, 1);
      sweeps = (int) Math.max(1, Math.round(run.output(behind, trialSteps, 0, false) / sweep));
    }
    report.fact("writes", settings.destination());
    report.fact("sweeps a step", sweeps);
    var hidden = new Double[settings.repetitions()];
    for (int i = 0; i < hidden.length; i++) {
      double alone = run.compute(steps, sweeps);
      double waiting = run.output(blocking, steps, sweeps, false);
      double overlapped = run.output(behind, steps, sweeps, true);
      run.requireEqual(blocking, behind, steps);
      run.delete(blocking);
      report.add("overlap.compute", 1e6 * alone, "us");
      report.add("overlap.blocking", 1e6 * waiting, "us");
      report.add("overlap.behind", 1e6 * overlapped, "us");
      hidden[i] = 100 * (waiting - overlapped) / (waiting - alone);
    }
    double share = Timing.median(Arrays.asList(hidden));
    report.fact(
        "hidden", String.format(Locale.ROOT, "%.0f %% of what blocking output adds", share));
  }

  private record Run(Communicator world, Settings settings, Stencil stencil, int edge) {
    double compute(int steps, int sweeps) throws IOException {
      stencil.reset(world.rank());
      return Timing.seconds(world, () -> stencil.sweep(steps * sweeps));
    }

    double output(Path file, int steps, int sweeps, boolean isBehind) throws IOException {
      delete(file);
      stencil.reset(world.rank());
      return Timing.seconds(world, () -> write(file, steps, sweeps, isBehind));
    }

    private void write(Path path, int steps, int sweeps, boolean isBehind) throws IOException {
      Schema.Builder schema = Schema.builder();
      Variable field =
          schema.variable(
              "field",
              FLOAT32,
              schema.unlimited("time"),
              schema.dimension("z", (long) edge * world.size()),
              schema.dimension("y", edge),
              schema.dimension("x", edge));
      FileOptions options = FileOptions.defaults().withoutFill().withHints(settings.hints());
      try (var file = ArrayFile.create(world, path, NetCdf4.FORMAT, schema.build(), options)) {
        if (settings.sync()) {
          file.sync();
        }
        Batch batch = file.batch();
        for (int step = 0; step < steps; step++) {
          stencil.sweep(sweeps);
          if (isBehind) {
            batch.writeCopy(field, mine(step), Slab.of(stencil.field()));
            batch.startAll();
            file.startCommit();
          } else {
            file.writeAll(field, mine(step), stencil.field());
            file.commit();
          }
        }
      }
    }

    private Region mine(int step) {
      return Region.at(step, (long) edge * world.rank(), 0, 0).sized(1, edge, edge, edge);
    }

    /** The last record must also be the field that the stencil holds. */
    void requireEqual(Path one, Path other, int steps) throws IOException {
      long wrong = 0;
      try (var first = ArrayFile.open(one);
          var second = ArrayFile.open(other)) {
        for (int step = 0; step < steps; step++) {
          float[] values = first.readFloats(first.variable("field"), mine(step));
          if (!Arrays.equals(values, second.readFloats(second.variable("field"), mine(step)))
              || (step == steps - 1 && !Arrays.equals(values, stencil.field()))) {
            wrong++;
          }
        }
      }
      if (world.allReduce(wrong, Operator.SUM) > 0) {
        throw new HyperslabException(one + " and " + other + " do not both hold the field");
      }
    }

    void delete(Path file) throws IOException {
      if (world.rank() == 0) {
        Files.deleteIfExists(file);
      }
    }
  }
}
