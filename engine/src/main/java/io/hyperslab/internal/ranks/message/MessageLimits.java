package io.hyperslab.internal.ranks.message;

import java.time.Duration;

/**
 * The limits of the message layer.
 *
 * @param eagerBytes the longest message sent before its receive is known, on one host; four times
 *     this between hosts
 * @param unmatchedBytes how much of one peer's messages a rank stores before the peer must wait
 * @param reportAfter how long a wait lasts before it is logged
 * @param timeLimit how long a wait lasts before it fails the job; zero for no limit
 * @param detectDeadlock whether ranks that all wait for each other fail the job
 */
public record MessageLimits(
    int eagerBytes,
    long unmatchedBytes,
    Duration reportAfter,
    Duration timeLimit,
    boolean detectDeadlock) {

  /** The defaults, changed by the system properties that users may set. */
  public static MessageLimits fromProperties() {
    return new MessageLimits(
        16 * 1024,
        2 << 20,
        seconds("hyperslab.reportSeconds", 60),
        seconds("hyperslab.timeLimitSeconds", 0),
        !"false".equals(System.getProperty("hyperslab.detectDeadlock")));
  }

  /** The same limits with another time limit. */
  public MessageLimits withTimeLimit(Duration limit) {
    return new MessageLimits(eagerBytes, unmatchedBytes, reportAfter, limit, detectDeadlock);
  }

  private static Duration seconds(String property, int otherwise) {
    String text = System.getProperty(property);
    if (text != null && !text.matches("[0-9]{1,9}")) {
      throw new IllegalArgumentException(
          "%s must be a whole number of seconds, not '%s'".formatted(property, text));
    }
    return Duration.ofSeconds(text == null ? otherwise : Integer.parseInt(text));
  }
}
