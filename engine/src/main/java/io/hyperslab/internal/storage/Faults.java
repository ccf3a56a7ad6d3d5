package io.hyperslab.internal.storage;

import io.hyperslab.HyperslabException;
import io.hyperslab.internal.ranks.vote.Agreement.Step;
import java.io.IOException;
import java.nio.file.Path;

/**
 * A fault in a mapping does not stop the instruction that met it. The JVM skips the access and
 * throws an {@link InternalError} some time later, at the latest when a native method returns.
 */
final class Faults {
  private Faults() {}

  /** Runs a step on the caller's memory, which may itself be a mapping, and fault. */
  static void guard(Path path, Step step) throws IOException {
    try {
      step.run();
      deliver();
    } catch (InternalError fault) {
      drain();
      throw new HyperslabException(
          path + ": the memory of a transfer maps a file that is cut short or unreadable", fault);
    }
  }

  /** Throws the error now, if one is pending. */
  @SuppressWarnings("ReturnValueIgnored") // called for being native, cheap and free of effects
  static void deliver() {
    Thread.holdsLock(Faults.class);
  }

  /** Discards errors from further faults of a copy that has failed already. */
  static void drain() {
    while (true) {
      try {
        deliver();
        return;
      } catch (InternalError another) {
        // The first one is being handled.
      }
    }
  }
}
