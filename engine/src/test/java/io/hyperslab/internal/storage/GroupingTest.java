package io.hyperslab.internal.storage;

import static org.assertj.core.api.Assertions.assertThat;

import io.hyperslab.hint.Aggregation;
import io.hyperslab.hint.Hints;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GroupingTest {
  private static Footprint run(long startBytes, long bytes) {
    return new Footprint(bytes, 1, startBytes, startBytes + bytes, startBytes + bytes);
  }

  private static List<Footprint> abutting(int ranks, long bytes) {
    return IntStream.range(0, ranks).mapToObj(rank -> run(rank * bytes, bytes)).toList();
  }

  private static Aggregation choose(List<Footprint> ranks, int ranksPerHost, Hints hints) {
    StorageHints settings = StorageHints.of(hints, ranks.size());
    return settings.grouping().choose(ranks, rank -> rank / ranksPerHost, settings);
  }

  @ParameterizedTest
  @CsvSource({
    "64, 0, [0]",
    "262144, 0, '[0, 4, 8, 12, 16]'",
    "150000, 0, '[0, 6, 12]'",
    "1048576, 0, '[0, 8]'",
    "8388608, 0, '[0, 8]'",
    "16384, 163840, '[0, 10]'"
  })
  void stripeRuleFollowsTheRunLength(long runBytes, long stripeBytes, String aggregators) {
    Hints hints = Hints.none().with("cb_grouping", "stripe").with("striping_unit", stripeBytes);
    Aggregation chosen = choose(abutting(20, runBytes), 20, hints);
    assertThat(chosen.aggregators()).hasToString(aggregators);
    assertThat(chosen.groups().getLast()).endsWith(19);
    assertThat(chosen.meanRunBytes()).isEqualTo(runBytes);
    assertThat(chosen.uniform()).isTrue();
  }

  @Test
  void veryLongRunsMakeEveryRankAnAggregator() {
    Hints hints = Hints.none().with("cb_grouping", "stripe");
    assertThat(choose(abutting(3, (8 << 20) + 1), 3, hints).aggregators()).containsExactly(0, 1, 2);
  }

  @Test
  void ranksWhoseFirstRunsAbutFormGroups() {
    List<Footprint> ranks =
        List.of(run(0, 10), Footprint.EMPTY, run(10, 30), run(41, 10), run(51, 10), run(0, 15));
    Aggregation chosen = choose(ranks, 6, Hints.none().with("cb_grouping", "contiguous"));
    assertThat(chosen.groups()).containsExactly(List.of(0, 1, 2), List.of(3, 4), List.of(5));
    assertThat(chosen.meanRunBytes()).isEqualTo(15);
    assertThat(chosen.uniform()).isFalse();
  }

  @Test
  void theDefaultGivesEachHostItsAggregators() {
    assertThat(choose(abutting(9, 64), 4, Hints.none()).aggregators())
        .containsExactly(0, 2, 4, 6, 8);
  }

  @Test
  void hintsOverrideTheRule() {
    List<Footprint> ranks = abutting(12, 64);
    assertThat(choose(ranks, 4, Hints.none().with("cb_nodes", 3)).aggregators())
        .containsExactly(0, 4, 8);
    assertThat(choose(ranks, 4, Hints.none().with("cb_nodes", 99)).groups()).hasSize(12);
    assertThat(choose(ranks, 4, Hints.none().with("striping_factor", 4)).groups()).hasSize(4);
  }
}
