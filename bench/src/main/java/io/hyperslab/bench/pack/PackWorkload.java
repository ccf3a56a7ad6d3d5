package io.hyperslab.bench.pack;

import io.hyperslab.HyperslabException;
import io.hyperslab.bench.Bench;
import io.hyperslab.bench.Report;
import io.hyperslab.bench.Settings;
import io.hyperslab.bench.Workload;
import io.hyperslab.comm.Communicator;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Rank 0 packs and unpacks every {@link Layout}, all in one JVM.
 *
 * @param only the text that a layout's name must hold for it to run
 * @param warmUpMillis how long each case runs before any is measured
 */
public record PackWorkload(String only, int warmUpMillis) implements Workload {
  /** Cases warm up in turns, so that the JIT has seen them all before it settles. */
  private static final int WARM_UP_ROUNDS = 8;

  /** A hand loop has no tiers to climb. */
  private static final int HAND_WARM_UP_DIVISOR = 4;

  /** Refuses a text that selects nothing. */
  public PackWorkload {
    if (layouts(only).isEmpty()) {
      throw new IllegalArgumentException("no layout has '" + only + "' in its name");
    }
  }

  private static List<Layout> layouts(String only) {
    return Stream.of(Layout.values()).filter(layout -> layout.label().contains(only)).toList();
  }

  /** Runs one rank. */
  public static void main(String[] args) throws IOException {
    Bench.rank(args, in -> new PackWorkload(in.text(), in.number()));
  }

  @Override
  public void run(Communicator world, Settings settings, Report report) throws IOException {
    if (world.rank() != 0) {
      return;
    }
    try (Arena arena = Arena.ofConfined()) {
      List<PackCase> operations = operations(PackBuffers.allocate(arena));
      long turnNanos = warmUpMillis * 1_000_000L / WARM_UP_ROUNDS;
      for (int round = 0; round < WARM_UP_ROUNDS; round++) {
        for (PackCase operation : operations) {
          operation.warmUp(turnNanos / (operation.isByHand() ? HAND_WARM_UP_DIVISOR : 1));
        }
      }
      for (int i = 0; i < settings.repetitions(); i++) {
        for (PackCase operation : operations) {
          report.add(operation.name(), operation.microseconds(), "us");
        }
      }
      PackBuffers spare = PackBuffers.allocate(arena);
      for (PackCase operation : operations) {
        if (!operation.isByHand()) {
          report.fact(operation.name(), operation.kernel());
          if (!operation.agreesWithHandLoop(spare)) {
            throw new HyperslabException(operation.name() + " differs from its hand loop's bytes");
          }
        }
      }
    }
  }

  private List<PackCase> operations(PackBuffers buffers) {
    List<PackCase> operations = new ArrayList<>();
    for (Layout layout : layouts(only)) {
      for (boolean packs : new boolean[] {true, false}) {
        operations.add(new PackCase(layout, packs, false, buffers));
        operations.add(new PackCase(layout, packs, true, buffers));
      }
    }
    return operations;
  }
}
