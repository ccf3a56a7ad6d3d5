package io.hyperslab.compare;

import io.hyperslab.bench.Timing;
import io.hyperslab.compare.Contender.Figure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;

/**
 * One of our benchmarks against its peers.
 *
 * @param group the name that selects it on the command line
 * @param title what tables call it
 * @param ours our program
 * @param peers the set-ups of which the fastest counts, case by case
 * @param target the least ratio that we aim for in a case or in {@link #MEAN}, or NaN
 * @param preparations programs that run first, to make input in the folder {@link #INPUT}
 */
record Contest(
    String group,
    String title,
    Contender ours,
    List<Contender> peers,
    ToDoubleFunction<String> target,
    List<Contender> preparations) {
  /** The case that sums up all those that have a peer and a target. */
  static final String MEAN = "geometric mean";

  /** The group whose programs make one repetition each, and are also timed as a whole. */
  static final String COLD = "cold";

  /** The one entry of the scratch folder that outlasts a program's run. */
  static final String INPUT = "input";

  /** Our cases with such a part vary one that the peers print without it. */
  private static final String VARIANT = "\\.(shared|private|one-core)";

  Contest(
      String group,
      String title,
      Contender ours,
      List<Contender> peers,
      ToDoubleFunction<String> target) {
    this(group, title, ours, peers, target, List.of());
  }

  /** Returns this contest with only the peers that have a text in their names. */
  Contest against(String text) {
    List<Contender> chosen = peers.stream().filter(peer -> peer.name().contains(text)).toList();
    return new Contest(group, title, ours, chosen, target, preparations);
  }

  /** Runs all contenders in turn, {@code rounds} times, and compares their medians. */
  List<Outcome> run(Path folder, int rounds) throws IOException, InterruptedException {
    for (Contender preparation : preparations) {
      preparation.run(folder);
    }
    var runs = new LinkedHashMap<Contender, List<Map<String, Figure>>>();
    runs.put(ours, new ArrayList<>());
    peers.forEach(peer -> runs.put(peer, new ArrayList<>()));
    // A peer's first run may build it, which is no part of its whole command.
    for (int round = group.equals(COLD) ? -1 : 0; round < rounds; round++) {
      for (var entry : runs.entrySet()) {
        Map<String, Figure> figures = entry.getKey().run(folder);
        if (round >= 0) {
          entry.getValue().add(figures);
        }
        // Dirty pages of one program's file must not be written back during the next one's timing.
        delete(folder, path -> !path.equals(folder) && !path.startsWith(folder.resolve(INPUT)));
      }
    }
    return judge(runs);
  }

  List<Outcome> judge(Map<Contender, List<Map<String, Figure>>> runs) {
    var outcomes = new ArrayList<Outcome>();
    List<Map<String, Figure>> ourRuns = runs.getOrDefault(ours, List.of());
    for (var each : ourRuns.getFirst().entrySet()) {
      String name = each.getKey();
      if (name.equals(Contender.WHOLE) && !group.equals(COLD)) {
        continue;
      }
      String peerCase = name.replaceFirst(VARIANT, "");
      double value = median(ourRuns, name, Figure::median);
      double first = median(ourRuns, name, Figure::first);
      String unit = each.getValue().unit();
      double goal = target.applyAsDouble(name);
      outcomes.add(
          peers.stream()
              .map(peer -> {
                List<Map<String, Figure>> its = runs.getOrDefault(peer, List.of());
                double theirs = median(its, peerCase, Figure::median);
                double cold = median(its, peerCase, Figure::first);
                return new Outcome(
                    title, name, unit, value, first, peer.name(), theirs, cold, goal);
              })
              .filter(outcome -> !Double.isNaN(outcome.peerValue()))
              .min(Comparator.comparingDouble(Outcome::ratio))
              .orElseGet(() ->
                  new Outcome(title, name, unit, value, first, "", Double.NaN, Double.NaN, goal)));
    }
    double goal = target.applyAsDouble(MEAN);
    if (!Double.isNaN(goal) && !peers.isEmpty()) {
      List<Outcome> judged =
          outcomes.stream().filter(each -> !Double.isNaN(each.ratio() * each.target())).toList();
      double value = mean(judged, Outcome::value);
      double theirs = mean(judged, Outcome::peerValue);
      String unit = judged.getFirst().unit();
      outcomes.add(new Outcome(title, MEAN, unit, value, value, "as above", theirs, theirs, goal));
    }
    return outcomes;
  }

  private static double mean(List<Outcome> outcomes, ToDoubleFunction<Outcome> part) {
    return Math.exp(outcomes.stream().mapToDouble(part).map(Math::log).average().orElseThrow());
  }

  private static double median(
      List<Map<String, Figure>> runs, String name, ToDoubleFunction<Figure> part) {
    var values = new ArrayList<Double>();
    for (Map<String, Figure> run : runs) {
      Figure figure = run.get(name);
      if (figure != null) {
        values.add(part.applyAsDouble(figure));
      }
    }
    return values.isEmpty() ? Double.NaN : Timing.median(values);
  }

  static void delete(Path folder, Predicate<Path> unwanted) throws IOException {
    try (var paths = Files.walk(folder)) {
      for (Path path : paths.filter(unwanted).sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(path);
      }
    }
  }
}
