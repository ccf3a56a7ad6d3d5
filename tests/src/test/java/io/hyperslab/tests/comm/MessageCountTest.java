package io.hyperslab.tests.comm;

import static org.assertj.core.api.Assertions.assertThat;

import io.hyperslab.comm.Communicator;
import io.hyperslab.comm.Operator;
import io.hyperslab.comm.Ranks;
import io.hyperslab.comm.SimulatedHosts;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Slab;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntToLongFunction;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Counts the messages of collective calls, which unlike their times are the same on any machine.
 */
@Timeout(240)
class MessageCountTest {
  private static final Map<String, Ranks.Program> CALLS = new LinkedHashMap<>();

  static {
    CALLS.put("barrier", Communicator::barrier);
    CALLS.put("broadcast", world -> world.broadcast(bytes(1), world.size() - 1));
    CALLS.put(
        "allReduce", world -> Check.equal((long) world.size(), world.allReduce(1, Operator.SUM)));
    CALLS.put("reduce", world -> world.reduce(bytes(1), bytes(1), Operator.SUM, 1));
    CALLS.put("gather", world -> world.gather(bytes(1), bytes(world.size()), 2));
    CALLS.put("scatter", world -> world.scatter(bytes(world.size()), bytes(1), 3));
    CALLS.put("scan", world -> world.scan(bytes(1), bytes(1), Operator.SUM));
    CALLS.put("allGather", world -> world.allGather(bytes(1), bytes(world.size())));
    CALLS.put("allToAll", world -> world.allToAll(bytes(world.size()), bytes(world.size())));
    CALLS.put(
        "reduceScatter of large blocks",
        world -> world.reduceScatter(bytes(4096 * world.size()), bytes(4096), Operator.SUM));
  }

  @ParameterizedTest
  @CsvSource({"4, 1", "16, 16", "64, 1", "100, 7", "256, 16", "1024, 1024", "1024, 32"})
  void messagesPerRankGrowAsLogN(int size, int ranksPerHost) throws IOException {
    var hosts = new SimulatedHosts(size, rank -> rank / ranksPerHost);
    int log = Integer.SIZE - Integer.numberOfLeadingZeros(size - 1);
    List<String> calls =
        size <= 256
            ? List.copyOf(CALLS.keySet()).subList(0, ranksPerHost % size <= 1 ? 9 : 8)
            : List.of("barrier", "broadcast", "allReduce");
    count(hosts, size, calls, hosts::frames)
        .forEach((call, counts) -> {
          assertThat(Arrays.stream(counts).sum()).as(call).isGreaterThanOrEqualTo(size - 1);
          assertThat(Arrays.stream(counts).max().orElseThrow())
              .as(call)
              .isLessThanOrEqualTo(log + 2);
        });
  }

  /** The count between hosts is what it would be with one rank on each. */
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theNetworkIsCrossedOncePerHost(boolean interleaved) throws IOException {
    int size = 24;
    var hosts = new SimulatedHosts(size, rank -> interleaved ? rank % 4 : rank / 6);
    Map<String, Long> expected = new HashMap<>();
    List.of("broadcast", "reduce", "gather", "scatter").forEach(call -> expected.put(call, 3L));
    List.of("barrier", "allReduce", "allGather").forEach(call -> expected.put(call, 4 * 2L));
    expected.put("scan", 2 * 3L);
    expected.put("allToAll", 4 * 3L);
    expected.put("reduceScatter of large blocks", size * 3L);
    if (interleaved) {
      // A scan must follow the order of the ranks.
      expected.remove("scan");
    }
    Map<String, Long> found = new HashMap<>();
    count(hosts, size, List.copyOf(expected.keySet()), hosts::crossings)
        .forEach((call, counts) -> found.put(call, Arrays.stream(counts).sum()));
    assertThat(found).isEqualTo(expected);
  }

  private static Map<String, long[]> count(
      SimulatedHosts hosts, int size, List<String> calls, IntToLongFunction counter)
      throws IOException {
    Map<String, long[]> counts = new HashMap<>();
    calls.forEach(call -> counts.put(call, new long[size]));
    hosts
        .ranks()
        .run(world -> {
          for (String call : calls) {
            long before = counter.applyAsLong(world.rank());
            CALLS.get(call).run(world);
            counts.get(call)[world.rank()] = counter.applyAsLong(world.rank()) - before;
          }
        });
    return counts;
  }

  private static Slab bytes(int count) {
    return Primitive.INT8.over(new byte[count]);
  }
}
