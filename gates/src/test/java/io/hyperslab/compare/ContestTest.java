package io.hyperslab.compare;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.StringReader;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.xml.sax.InputSource;

class ContestTest {
  private static Contender named(String name) {
    return new Contender(name, Map.of(), List.of());
  }

  private static List<Outcome> outcomes(String title) {
    Contender ours = named("ours");
    List<Contender> peers = List.of(named("a"), named("b"));
    var contest =
        new Contest("g", title, ours, peers, name -> name.equals(Contest.MEAN) ? Double.NaN : 2);
    return contest.judge(
        Map.of(
            ours,
            List.of(Contender.parse("write 900 MiB/s 90\nsend.shared 4 us\n")),
            named("a"),
            List.of(Contender.parse("write 300 MiB/s 200\nsend 10 us\n")),
            named("b"),
            List.of(Contender.parse("noise\nwrite 100 MiB/s\nsend 6 us\n"))));
  }

  @Test
  void eachCaseMeetsItsOwnFastestPeer() {
    assertThat(outcomes("t"))
        .extracting(each -> each.tableRow(each.name().equals("write")))
        .containsExactly(
            "| t | write | 900 MiB/s | 90.0 | a | 300 | 200 | 3.00 | 2.00 |",
            "|  | send.shared | 4.00 us |  | b | 6.00 |  | 1.50 | **2.00** |");
  }

  @Test
  void theMeanCoversTheCasesWithATarget() {
    Contender ours = named("ours");
    var contest =
        new Contest("g", "t", ours, List.of(named("a")), name -> name.equals("z") ? Double.NaN : 3);
    List<Outcome> outcomes =
        contest.judge(
            Map.of(
                ours,
                List.of(Contender.parse("x 1 us\ny 4 us\nz 9 us\n")),
                named("a"),
                List.of(Contender.parse("x 8 us\ny 2 us\nz 1 us\n"))));
    assertThat(outcomes.getLast().tableRow(true))
        .isEqualTo("| t | geometric mean | 2.00 us |  | as above | 4.00 |  | 2.00 | **3.00** |");
  }

  @Test
  void aColdContestAlsoTimesTheWholeCommandAfterARoundThatDoesNotCount(@TempDir Path folder)
      throws Exception {
    // Each run prints how many there have been.
    String script = "mkdir -p input; echo >> input/$0; echo write $(wc -l < input/$0) MiB/s";
    var ours = new Contender("ours", Map.of(), List.of("sh", "-c", script, "ours"));
    var peer = new Contender("peer", Map.of(), List.of("sh", "-c", script, "peer"));
    List<Contender> peers = List.of(peer, named("absent"));
    ToDoubleFunction<String> none = _ -> Double.NaN;
    List<Outcome> cold =
        new Contest(Contest.COLD, "t", ours, peers, none).against("peer").run(folder, 1);
    assertThat(cold).extracting(Outcome::name).containsExactly("write", Contender.WHOLE);
    assertThat(cold.getFirst().value()).isEqualTo(2);
    assertThat(cold.getLast().ratio()).isPositive();
    assertThat(new Contest("g", "t", ours, List.of(peer), none).run(folder, 1))
        .extracting(Outcome::value)
        .containsExactly(3.0);
  }

  @Test
  void chartKeepsTextAsText() throws Exception {
    var svg = new StringWriter();
    Chart.draw(outcomes("<a> & b"), svg);
    var parsed =
        DocumentBuilderFactory.newInstance()
            .newDocumentBuilder()
            .parse(new InputSource(new StringReader(svg.toString())));
    assertThat(parsed.getDocumentElement().getTextContent()).contains("<a> & b: write", "3.00x");
  }
}
