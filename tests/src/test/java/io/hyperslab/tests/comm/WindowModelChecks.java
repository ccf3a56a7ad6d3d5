package io.hyperslab.tests.comm;

import io.hyperslab.comm.Communicator;
import io.hyperslab.window.Epoch;
import io.hyperslab.window.Window;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Random operations against a naive model, in every kind of window and of epoch. */
final class WindowModelChecks {
  private static final int STEPS = 3;

  private WindowModelChecks() {}

  static void smallOperations(Communicator world) throws IOException {
    for (WindowKind kind : WindowKind.values()) {
      run(world, kind, 301, Math.max(4, 24 / world.size()), world.size());
    }
  }

  /** Longer than a frame, than an eager message and than one piece of an update. */
  static void largeOperations(Communicator world) throws IOException {
    run(world, WindowKind.MIXED, 400_003, world.size() > 3 ? 1 : 4, Math.min(2, world.size()));
  }

  /** Each rank works on the {@code reach} ranks from itself on. */
  private static void run(Communicator world, WindowKind kind, int region, int rounds, int reach)
      throws IOException {
    int size = world.size();
    List<WindowScript> outgoing = new ArrayList<>();
    List<WindowScript> incoming = new ArrayList<>();
    for (int distance = 0; distance < reach; distance++) {
      long seed = kind.name().hashCode() * 1_000_000L + size * 10_000L + distance * 100L;
      long base = (long) distance * region;
      outgoing.add(new WindowScript(seed + world.rank(), base, region));
      incoming.add(new WindowScript(seed + (world.rank() + size - distance) % size, base, region));
    }
    try (Window window = kind.open(world, reach * region)) {
      for (int round = 0; round < rounds; round++) {
        operate(world, window, round % 4, outgoing);
        for (WindowScript script : incoming) {
          for (int step = 0; step < STEPS; step++) {
            script.step(null);
          }
          script.verify(window.memory());
        }
        world.barrier();
      }
    }
  }

  private static void operate(
      Communicator world, Window window, int style, List<WindowScript> scripts) throws IOException {
    try (Epoch all = style == 0 ? window.fence() : style == 1 ? window.lockAll() : null) {
      for (int distance = 0; distance < scripts.size(); distance++) {
        int target = (world.rank() + distance) % world.size();
        try (Epoch one =
            style == 2
                ? window.lockExclusive(target)
                : style == 3 ? window.lockShared(target) : null) {
          for (int step = 0; step < STEPS; step++) {
            scripts.get(distance).step(all != null ? all.at(target) : one);
          }
        }
      }
    }
    if (style != 0) {
      world.barrier();
    }
  }
}
