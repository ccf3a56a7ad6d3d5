package io.hyperslab.hint;

import java.util.List;

/**
 * The aggregators chosen for collective calls, and what they were chosen from. Equal on all ranks.
 *
 * @param meanRunBytes the mean length of a contiguous run in the file, over all ranks
 * @param uniform whether the runs of every rank that has data are equally long on average
 * @param groups the ranks of each group; its first rank is an aggregator
 */
public record Aggregation(long meanRunBytes, boolean uniform, List<List<Integer>> groups) {
  /** Copies the groups. */
  public Aggregation {
    groups = groups.stream().map(List::copyOf).toList();
  }

  /** Returns the first rank of each group. */
  public List<Integer> aggregators() {
    return groups.stream().map(List::getFirst).toList();
  }
}
