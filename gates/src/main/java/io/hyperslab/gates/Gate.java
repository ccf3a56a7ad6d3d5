package io.hyperslab.gates;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.openjdk.jmh.runner.BenchmarkList;
import org.openjdk.jmh.runner.BenchmarkListEntry;
import org.openjdk.jmh.runner.format.OutputFormatFactory;
import org.openjdk.jmh.runner.options.VerboseMode;

/** A limit on a benchmark. */
sealed interface Gate {
  /** Whether a gate held, and the figures. */
  record Verdict(boolean passed, String text) {}

  GateCase subject();

  Verdict judge(Function<GateCase, GateCase.Score> scores);

  /** See {@link Within}. */
  record Ratio(GateCase subject, String baseline, double limit) implements Gate {
    @Override
    public Verdict judge(Function<GateCase, GateCase.Score> scores) {
      double nanos = scores.apply(subject).nanos();
      GateCase other = new GateCase(subject.className(), baseline, subject.parameters());
      double ratio = nanos / scores.apply(other).nanos();
      return new Verdict(
          ratio <= limit,
          String.format(
              Locale.ROOT,
              "%s: %.0f ns, %.2f times %s; limit %.2f",
              subject,
              nanos,
              ratio,
              baseline,
              limit));
    }
  }

  /** See {@link AllocatesNothing}. */
  record Allocation(GateCase subject) implements Gate {
    /** Half of the smallest object. */
    private static final int LIMIT_BYTES = 8;

    @Override
    public Verdict judge(Function<GateCase, GateCase.Score> scores) {
      double bytes = scores.apply(subject).allocatedBytes();
      return new Verdict(
          bytes <= LIMIT_BYTES,
          String.format(
              Locale.ROOT,
              "%s: allocates %.1f bytes a call; limit %d",
              subject,
              bytes,
              LIMIT_BYTES));
    }
  }

  /** Returns the gates on all the benchmarks that JMH has compiled. */
  static List<Gate> all() throws ClassNotFoundException {
    var silent = OutputFormatFactory.createFormatInstance(System.out, VerboseMode.SILENT);
    List<Gate> gates = new ArrayList<>();
    for (BenchmarkListEntry entry : BenchmarkList.defaultList().getAll(silent, List.of())) {
      String className = entry.getUserClassQName();
      for (Method method : Class.forName(className).getMethods()) {
        if (entry.getUsername().equals(className + "." + method.getName())) {
          for (var parameters : combinations(entry.getParams().orElse(Map.of()))) {
            gates.addAll(declaredOn(method, new GateCase(className, method.getName(), parameters)));
          }
        }
      }
    }
    return gates;
  }

  private static List<Gate> declaredOn(Method method, GateCase subject) {
    List<Gate> gates = new ArrayList<>();
    for (Within within : method.getAnnotationsByType(Within.class)) {
      gates.add(new Ratio(subject, within.of(), within.factor()));
    }
    if (method.isAnnotationPresent(AllocatesNothing.class)) {
      gates.add(new Allocation(subject));
    }
    return gates;
  }

  private static List<Map<String, String>> combinations(Map<String, String[]> choices) {
    List<Map<String, String>> all = List.of(Map.of());
    for (var choice : choices.entrySet()) {
      List<Map<String, String>> longer = new ArrayList<>();
      for (Map<String, String> earlier : all) {
        for (String value : choice.getValue()) {
          Map<String, String> parameters = new TreeMap<>(earlier);
          parameters.put(choice.getKey(), value);
          longer.add(parameters);
        }
      }
      all = longer;
    }
    return all;
  }
}
