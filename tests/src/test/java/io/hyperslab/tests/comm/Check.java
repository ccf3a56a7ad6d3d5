package io.hyperslab.tests.comm;

import java.util.Arrays;
import java.util.Objects;

/** Assertions for programs that run as ranks, where loading a library in each JVM costs seconds. */
public final class Check {
  private Check() {}

  /** A call that should throw. */
  public interface Call {
    /** Makes the call. */
    void run() throws Exception;
  }

  /** Requires equal values, or arrays. */
  public static void equal(Object expected, Object actual) {
    if (!Objects.deepEquals(expected, actual)) {
      throw new AssertionError(
          "expected and found: " + Arrays.deepToString(new Object[] {expected, actual}));
    }
  }

  /** Requires that a call throws exactly this class, with these words in its message. */
  public static void refused(Class<? extends Exception> type, String words, Call call) {
    try {
      call.run();
    } catch (Exception e) {
      if (e.getClass() != type || !String.valueOf(e.getMessage()).contains(words)) {
        throw new AssertionError("expected " + type.getSimpleName() + " with '" + words + "'", e);
      }
      return;
    }
    throw new AssertionError("nothing was thrown where '" + words + "' was expected");
  }
}
