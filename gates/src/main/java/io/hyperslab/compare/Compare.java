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

  @Option(
      names = "--chart",
      paramLabel = "FILE",
      description = "Also draw the ratios that have targets, as SVG.")
  @Nullable Path chart;

  @Option(
      names = "--folder",
      paramLabel = "DIR",
      description = "Where to make the scratch folder; default the current one.")
  Path folder = Path.of("");

  @Option(
      names = "--only",
      paramLabel = "TEXT",
      description = "Run only the contests with this in their titles.")
  String only = "";

  @Option(
      names = "--peer",
      paramLabel = "TEXT",
      description = "Run only the peers with this in their names.")
  String peer = "";

  @Option(names = "--list", description = "Print the groups and titles, and run nothing.")
  boolean list;

  @Parameters(paramLabel = "GROUP", description = "The groups to run, such as cdf5; default all.")
  List<String> groups = new ArrayList<>();

  private Compare() {}

  /** Runs the comparison from the checkout that the property {@code hyperslab.root} names. */
  public static void main(String[] args) {
    System.exit(new CommandLine(new Compare()).execute(args));
  }

  @Override
  public Integer call() throws IOException, InterruptedException, XMLStreamException {
    List<Contest> contests = chosen();
    if (list) {
      contests.forEach(each -> System.out.printf("%-8s %s%n", each.group(), each.title()));
      return 0;
    }
    Path scratch = Files.createTempDirectory(folder.toAbsolutePath(), "compare");
    var outcomes = new ArrayList<Outcome>();
    String group = "";
    for (Contest contest : contests) {
      if (!contest.group().equals(group)) {
        group = contest.group();
        System.out.printf("%n### %s%n%n%s%n", group, Outcome.TABLE_HEAD);
      }
      List<Outcome> rows = contest.against(peer).run(scratch, rounds);
      for (int i = 0; i < rows.size(); i++) {
        System.out.println(rows.get(i).tableRow(i == 0));
      }
      outcomes.addAll(rows);
    }
    Contest.delete(scratch, _ -> true);
    if (chart != null) {
      try (Writer out = Files.newBufferedWriter(chart)) {
        Chart.draw(outcomes, out);
      }
    }
    return 0;
  }

  private List<Contest> chosen() {
    Path root = Path.of(System.getProperty("hyperslab.root"));
    String shared = System.getenv("HYPERSLAB_SHARED");
    Path e3sm =
        (shared == null ? root.resolveSibling("shared") : Path.of(shared).toAbsolutePath())
            .resolve("corpus/e3sm");
    List<Contest> all = new Contests(root, e3sm).all();
    List<String> known = all.stream().map(Contest::group).distinct().toList();
    if (!known.containsAll(groups) || rounds < 1) {
      throw new ParameterException(
          spec.commandLine(), "the groups are " + known + ", and there is at least 1 round");
    }
    List<Contest> chosen =
        all.stream()
            .filter(each -> groups.isEmpty() || groups.contains(each.group()))
            .filter(each -> each.title().contains(only))
            .toList();
    if (chosen.isEmpty()) {
      throw new ParameterException(spec.commandLine(), "no title has '" + only + "'; see --list");
    }
    if (!list
        && !Files.isDirectory(e3sm)
        && chosen.stream().anyMatch(each -> each.title().startsWith("`history"))) {
      throw new ParameterException(
          spec.commandLine(), "the history contests need " + e3sm + "; set HYPERSLAB_SHARED");
    }
    return chosen;
  }
}
