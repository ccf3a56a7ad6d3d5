package io.hyperslab.compare;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import javax.xml.stream.XMLStreamException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The program behind {@code bench/compare}. */
@Command(
    name = "bench/compare",
    description = "Run the benchmarks and their peers in turn, and print the ratios as Markdown.")
public final class Compare implements Callable<Integer> {
  @Spec CommandSpec spec = CommandSpec.create();

  @Option(names = "--help", usageHelp = true, description = "Show help.")
  boolean help;

  @Option(names = "--rounds", paramLabel = "N", description = "Runs of each program; default 3.")
  int rounds = 3;

  @Option(names = "--chart", paramLabel = "FILE", description = "Also draw the ratios, as SVG.")
  @Nullable Path chart;

  @Option(
      names = "--folder",
      paramLabel = "DIR",
      description = "Where to make the scratch folder; default the current one.")
  Path folder = Path.of("");

  @Parameters(paramLabel = "GROUP", description = "The groups to run, such as cdf5; default all.")
  List<String> groups = new ArrayList<>();

  private Compare() {}

  /** Runs the comparison from the checkout that the property {@code hyperslab.root} names. */
  public static void main(String[] args) {
    System.exit(new CommandLine(new Compare()).execute(args));
  }

  @Override
  public Integer call() throws IOException, InterruptedException, XMLStreamException {
    List<Contest> contests = new Contests(Path.of(System.getProperty("hyperslab.root"))).all();
    List<String> known = contests.stream().map(Contest::group).distinct().toList();
    if (!known.containsAll(groups) || rounds < 1) {
      throw new ParameterException(
          spec.commandLine(), "the groups are " + known + ", and there is at least 1 round");
    }
    Path scratch = Files.createTempDirectory(folder.toAbsolutePath(), "compare");
    var outcomes = new ArrayList<Outcome>();
    for (String group : groups.isEmpty() ? known : groups) {
      System.out.printf("%n### %s%n%n%s%n", group, Outcome.TABLE_HEAD);
      for (Contest contest : contests) {
        if (contest.group().equals(group)) {
          for (Outcome outcome : contest.run(scratch, rounds)) {
            System.out.println(outcome.tableRow());
            outcomes.add(outcome);
          }
        }
      }
    }
    Contest.delete(scratch, _ -> true);
    if (chart != null) {
      try (Writer out = Files.newBufferedWriter(chart)) {
        Chart.draw(outcomes, out);
      }
    }
    return 0;
  }
}
