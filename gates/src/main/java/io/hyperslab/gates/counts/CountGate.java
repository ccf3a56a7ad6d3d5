package io.hyperslab.gates.counts;

import static io.hyperslab.gates.counts.SmallSteps.Kind.CDF5_READ;
import static io.hyperslab.gates.counts.SmallSteps.Kind.CDF5_WRITE;
import static io.hyperslab.gates.counts.SmallSteps.Kind.H5PART_WRITE;
import static io.hyperslab.gates.counts.SmallSteps.Kind.NETCDF4_READ;
import static io.hyperslab.gates.counts.SmallSteps.Kind.NETCDF4_WRITE;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.agrona.IoUtil;

/** A limit on a count. Unlike a time, a count is taken once: it passes or it fails. */
public final class CountGate {
  private final Counter counter;
  private final Class<?> program;
  private final String argument;
  private final double limit;

  private CountGate(Counter counter, Class<?> program, String argument, double limit) {
    this.counter = counter;
    this.program = program;
    this.argument = argument;
    this.limit = limit;
  }

  /**
   * Returns every gate. Collectives are exact. System calls leave less than one call a step to
   * spare; bytes and classes leave a tenth, for other builds of the JDK.
   */
  public static List<CountGate> all() {
    List<CountGate> gates = new ArrayList<>();
    gates.addAll(step(CDF5_WRITE, 4, 23.5, 10_600));
    gates.addAll(step(CDF5_READ, 1, 3, 4_400));
    gates.addAll(step(NETCDF4_WRITE, 4, 18, 56_500));
    gates.addAll(step(NETCDF4_READ, 1, 5, 10_000));
    gates.addAll(step(H5PART_WRITE, 5, 20.7, 89_000));
    gates.addAll(firstWrite("cdf5", 1_080, 68));
    gates.addAll(firstWrite("netcdf4", 1_240, 80));
    return gates;
  }

  private static List<CountGate> step(
      SmallSteps.Kind kind, int collectives, double systemCalls, int bytes) {
    return List.of(
        new CountGate(Counter.COLLECTIVES, SmallSteps.class, kind.name(), collectives),
        new CountGate(Counter.SYSTEM_CALLS, SmallSteps.class, kind.name(), systemCalls),
        new CountGate(Counter.ALLOCATION, SmallSteps.class, kind.name(), bytes));
  }

  private static List<CountGate> firstWrite(String format, int classes, int generated) {
    return List.of(
        new CountGate(Counter.CLASSES, FirstWrite.class, format, classes),
        new CountGate(Counter.GENERATED_CLASSES, FirstWrite.class, format, generated));
  }

  /** Returns this gate on another program that takes the same argument. */
  CountGate on(Class<?> other) {
    return new CountGate(counter, other, argument, limit);
  }

  /** Counts, prints the verdict, and returns whether the gate held. */
  public boolean passes(PrintStream out) throws IOException, InterruptedException {
    Path folder = Files.createTempDirectory("gate");
    try {
      double count = counter.count(program, argument, folder);
      boolean passed = count <= limit;
      out.printf(
          Locale.ROOT,
          "%s %s: %.2f %s; limit %.2f%n",
          passed ? "pass " : "FAIL ",
          this,
          count,
          counter.unit,
          limit);
      return passed;
    } finally {
      IoUtil.delete(folder.toFile(), false);
    }
  }

  @Override
  public String toString() {
    return "Count." + program.getSimpleName() + "." + argument + "." + counter;
  }
}
