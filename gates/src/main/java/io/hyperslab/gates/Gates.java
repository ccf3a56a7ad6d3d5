package io.hyperslab.gates;

import io.hyperslab.gates.counts.CountGate;
import java.io.IOException;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import org.openjdk.jmh.runner.RunnerException;

/**
 * Runs the gates. To add one, put {@link Within} or {@link AllocatesNothing} on a JMH benchmark
 * method in this module, or add a limit to {@link CountGate}.
 *
 * <p>Both sides of a ratio are measured one after the other, so the machine's speed cancels out. A
 * gate that misses is measured again, both sides afresh, after all the others. It fails only if it
 * misses every time, as a regression does and noise does not.
 */
public final class Gates {
  static final int ATTEMPTS = 5;

  private Gates() {}

  /** Runs the gates whose names match any of the regular expressions, or all of them. */
  public static void main(String[] filters)
      throws ClassNotFoundException, IOException, InterruptedException {
    Pattern filter = Pattern.compile(String.join("|", filters));
    List<Gate> gates = new ArrayList<>(Gate.all());
    gates.removeIf(gate -> !filter.matcher(gate.subject().toString()).find());
    List<CountGate> counts =
        CountGate.all().stream().filter(gate -> filter.matcher(gate.toString()).find()).toList();
    if (gates.isEmpty() && counts.isEmpty()) {
      System.err.println("no gate matches '" + filter + "'");
      System.exit(2);
    }
    long beginNanos = System.nanoTime();
    int failed = 0;
    for (CountGate gate : counts) {
      failed += gate.passes(System.out) ? 0 : 1;
    }
    failed += run(gates, Gates::measure, System.out).size();
    int all = counts.size() + gates.size();
    long seconds = (System.nanoTime() - beginNanos) / 1_000_000_000;
    System.out.printf("%d of %d gates passed in %d s%n", all - failed, all, seconds);
    System.exit(failed == 0 ? 0 : 1);
  }

  /** Returns the gates that missed on every attempt. */
  static List<Gate> run(
      List<Gate> gates, BiFunction<GateCase, Integer, GateCase.Score> meter, PrintStream out) {
    List<Gate> open = gates;
    for (int attempt = 1; attempt <= ATTEMPTS; attempt++) {
      int number = attempt;
      Map<GateCase, GateCase.Score> scores = new HashMap<>();
      List<Gate> missed = new ArrayList<>();
      for (Gate gate : open) {
        Gate.Verdict verdict =
            gate.judge(trial -> scores.computeIfAbsent(trial, _ -> meter.apply(trial, number)));
        String label = verdict.passed() ? "pass " : attempt < ATTEMPTS ? "again" : "FAIL ";
        out.println(label + " " + verdict.text());
        if (!verdict.passed()) {
          missed.add(gate);
        }
      }
      open = missed;
    }
    return open;
  }

  private static GateCase.Score measure(GateCase trial, int attempt) {
    try {
      return trial.measure(attempt);
    } catch (RunnerException e) {
      throw new IllegalStateException(trial + " did not run", e);
    }
  }
}
