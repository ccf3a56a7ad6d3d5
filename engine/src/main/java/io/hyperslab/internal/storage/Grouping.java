package io.hyperslab.internal.storage;

import io.hyperslab.hint.Aggregation;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** The rules that divide ranks into groups. The first rank of each group aggregates. */
enum Grouping {
  /** The ranks of a host, in as many groups as keep its link and its file system busy. */
  HOST,

  /** As many consecutive ranks as fill a stripe with one run each. */
  STRIPE,

  /** Consecutive ranks whose first runs abut. */
  CONTIGUOUS;

  private static final long DEFAULT_STRIPE_BYTES = 1 << 20;

  /** Runs of up to this many stripes are grouped, and in groups of this many ranks. */
  private static final int LONG_RUN_FACTOR = 8;

  private static final int AGGREGATORS_PER_HOST = 2;

  /** Applies the rule, unless the hints fix the number of aggregators. */
  Aggregation choose(List<Footprint> ranks, IntUnaryOperator hostOf, StorageHints settings) {
    long meanRunBytes = Footprint.sum(ranks).meanRunBytes();
    boolean uniform =
        ranks.stream().filter(r -> r.runs() > 0).map(Footprint::meanRunBytes).distinct().count()
            <= 1;
    List<Integer> all = IntStream.range(0, ranks.size()).boxed().toList();
    List<List<Integer>> groups =
        switch (this) {
          case HOST -> byHost(all, hostOf);
          case STRIPE -> byStripe(all, meanRunBytes, settings.stripeBytes());
          case CONTIGUOUS -> byAbutment(ranks);
        };
    if (settings.aggregators() > 0) {
      groups = evenly(inHostOrder(all, hostOf), settings.aggregators());
    } else if (settings.stripeCount() > 0) {
      int count = fitStripes(groups.size(), settings.stripeCount());
      groups = count == groups.size() ? groups : evenly(inHostOrder(all, hostOf), count);
    }
    return new Aggregation(meanRunBytes, uniform, groups);
  }

  /** Aggregators own stripes in turn, so with these counts each meets the same servers always. */
  private static int fitStripes(int wanted, int stripeCount) {
    int count = wanted;
    while (count % stripeCount != 0 && stripeCount % count != 0) {
      count--;
    }
    return count;
  }

  private static List<List<Integer>> byHost(List<Integer> all, IntUnaryOperator hostOf) {
    List<List<Integer>> groups = new ArrayList<>();
    for (List<Integer> host : hosts(all, hostOf)) {
      groups.addAll(evenly(host, Math.min(host.size(), AGGREGATORS_PER_HOST)));
    }
    return groups;
  }

  private static List<List<Integer>> byStripe(List<Integer> all, long runBytes, long givenBytes) {
    long stripeBytes = givenBytes > 0 ? givenBytes : DEFAULT_STRIPE_BYTES;
    long wanted = runBytes <= LONG_RUN_FACTOR * stripeBytes ? LONG_RUN_FACTOR : 1;
    if (runBytes > 0 && runBytes < stripeBytes) {
      wanted = stripeBytes / runBytes;
    }
    int size = (int) Math.min(wanted, all.size());
    int count = all.size() / size;
    return IntStream.range(0, count)
        .mapToObj(i -> all.subList(i * size, i == count - 1 ? all.size() : (i + 1) * size))
        .toList();
  }

  /** A rank with no data stays with the rank before it, and does not part its neighbours. */
  private static List<List<Integer>> byAbutment(List<Footprint> ranks) {
    List<List<Integer>> groups = new ArrayList<>();
    long endBytes = -1;
    for (int rank = 0; rank < ranks.size(); rank++) {
      Footprint next = ranks.get(rank);
      if (rank == 0 || (next.runs() > 0 && endBytes >= 0 && next.startBytes() != endBytes)) {
        groups.add(new ArrayList<>());
      }
      groups.getLast().add(rank);
      endBytes = next.runs() > 0 ? next.firstRunEndBytes() : endBytes;
    }
    return groups;
  }

  private static List<List<Integer>> evenly(List<Integer> ranks, int count) {
    long size = ranks.size();
    return IntStream.range(0, count)
        .mapToObj(i -> ranks.subList((int) (i * size / count), (int) ((i + 1) * size / count)))
        .toList();
  }

  private static List<Integer> inHostOrder(List<Integer> all, IntUnaryOperator hostOf) {
    return hosts(all, hostOf).stream().flatMap(List::stream).toList();
  }

  private static List<List<Integer>> hosts(List<Integer> all, IntUnaryOperator hostOf) {
    Map<Integer, List<Integer>> hosts = new LinkedHashMap<>();
    for (int rank : all) {
      hosts.computeIfAbsent(hostOf.applyAsInt(rank), _ -> new ArrayList<>()).add(rank);
    }
    return List.copyOf(hosts.values());
  }
}
