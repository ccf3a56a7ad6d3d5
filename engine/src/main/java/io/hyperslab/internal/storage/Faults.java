package io.hyperslab.internal.storage;

import io.hyperslab.HyperslabException;
import java.nio.file.Path;

/**
 * A fault in a mapping does not stop the instruction that met it. The JVM skips the access and
 * throws an {@link InternalError} some time later, at the latest when a native method returns.
 */
final class Faults {
  private Faults() {}

  /** Reports a fault that only the caller's memory can have caused, by being a mapping itself. */
  static HyperslabException explain(Path path, InternalError fault) {
    drain();
    return new HyperslabException(
        path + ": the memory of a transfer maps a file that is cut short or unreadable", fault);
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
