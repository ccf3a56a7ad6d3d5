package io.hyperslab.aeron.trace;

/**
 * One call of a rank. Times are nanoseconds since 1970 on that rank's clock.
 *
 * @param peer negative if there is none
 * @param file empty if there is none
 * @param innerNanos the time spent in calls that this one made
 * @param finished false if the trace ends inside the call; it then lasts until the last record
 */
record TracedCall(
    String name,
    long thread,
    long peer,
    String file,
    long bytes,
    long beginNanos,
    long endNanos,
    long innerNanos,
    boolean finished) {

  String describe() {
    return name
        + (file.isEmpty() ? "" : " of " + file)
        + (peer < 0 ? "" : " with rank " + peer)
        + (bytes > 0 ? " (" + bytes + " bytes)" : "");
  }
}
