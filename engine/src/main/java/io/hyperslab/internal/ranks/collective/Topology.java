package io.hyperslab.internal.ranks.collective;

import io.hyperslab.pack.Slab;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * A communicator's ranks lined up host by host. A rank's <em>place</em> is its index in that line,
 * and the first rank of each host is its leader.
 */
final class Topology {
  private final int[] ranks;
  private final int[] places;
  private final int[] hosts;
  private final int[] hostStarts;
  private final int place;
  private final boolean inRankOrder;
  private final Tree tree = new Tree(this);
  private final Team team;

  /**
   * Those who speak for everyone in an exchange of equals: the leaders, or on one host all ranks.
   *
   * @param starts the first place that each member speaks for, which is its own, and then the end
   * @param index the member that speaks for this rank
   */
  @SuppressWarnings("ArrayRecordComponent") // Never changed or compared.
  record Team(int[] starts, int index) {
    int size() {
      return starts.length - 1;
    }

    int start(int member) {
      return starts[member];
    }
  }

  Topology(int size, int rank, IntUnaryOperator hostOf) {
    Map<Integer, List<Integer>> byHost = new LinkedHashMap<>();
    for (int each = 0; each < size; each++) {
      byHost.computeIfAbsent(hostOf.applyAsInt(each), _ -> new ArrayList<>()).add(each);
    }
    ranks = new int[size];
    places = new int[size];
    hosts = new int[size];
    hostStarts = new int[byHost.size() + 1];
    int host = 0;
    int next = 0;
    boolean ordered = true;
    for (List<Integer> neighbours : byHost.values()) {
      for (int each : neighbours) {
        ordered &= each == next;
        ranks[next] = each;
        hosts[next] = host;
        places[each] = next++;
      }
      hostStarts[++host] = next;
    }
    place = places[rank];
    inRankOrder = ordered;
    team =
        host > 1
            ? new Team(hostStarts, hosts[place])
            : new Team(IntStream.rangeClosed(0, size).toArray(), place);
  }

  int size() {
    return ranks.length;
  }

  /** This rank's place. */
  int place() {
    return place;
  }

  int rankAt(int somePlace) {
    return ranks[somePlace];
  }

  boolean isInRankOrder() {
    return inRankOrder;
  }

  boolean isOneHost() {
    return hostStarts.length == 2;
  }

  Team team() {
    return team;
  }

  /** Whether this rank is a member of the team. */
  boolean speaks() {
    return team.start(team.index) == place;
  }

  /** The rank of a member of the team. */
  int speaker(int member) {
    return ranks[team.start(member)];
  }

  /** The tree over all ranks, valid until the next tree is asked for. */
  Tree treeFrom(int rootRank) {
    return tree.span(0, ranks.length, places[rootRank]);
  }

  /** The tree over the ranks that this one's speaker speaks for, valid as long. */
  Tree treeFromSpeaker() {
    return tree.span(team.start(team.index), team.start(team.index + 1), team.start(team.index));
  }

  /** Where a range of places is halved: between hosts if it covers several. */
  int middle(int start, int end) {
    int first = hosts[start];
    int last = hosts[end - 1];
    return first == last ? (start + end + 1) >>> 1 : hostStarts[(first + last + 1) >>> 1];
  }

  /** Equal blocks, one for each rank, in the order of places. */
  Slab byPlace(Slab byRank, long blockBytes) {
    return inRankOrder ? byRank : byPlace(rank -> byRank.slice(rank * blockBytes, blockBytes));
  }

  /** Each rank's block, in the order of places. */
  Slab byPlace(IntFunction<Slab> blockOfRank) {
    return Slab.concat(Arrays.stream(ranks).mapToObj(blockOfRank).toArray(Slab[]::new));
  }
}
