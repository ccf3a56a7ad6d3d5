package io.hyperslab.bench;

import io.hyperslab.hint.Hints;
import java.util.List;
import java.util.Map;

/**
 * The options of every benchmark.
 *
 * @param ranks how many ranks run the workload
 * @param mode what the ranks are, and how they talk
 * @param hintValues the hints for the files, "storage" among them
 * @param sync whether the timing covers reaching the disk
 * @param repetitions how often to measure, in the same processes
 * @param style how to print the results
 * @param jvmOptions more options for rank processes
 * @param traceFolder where rank processes log their calls; empty for nowhere
 */
public record Settings(
    int ranks,
    Mode mode,
    Map<String, String> hintValues,
    boolean sync,
    int repetitions,
    Report.Style style,
    List<String> jvmOptions,
    String traceFolder) {

  /** What the ranks are. */
  public enum Mode {
    /** Processes on one host. */
    IPC,
    /** Processes, each a host of its own on loopback. */
    UDP,
    /** Threads of this JVM. */
    THREADS,
    /** This process is already one rank of a job that something else started. */
    JOINED
  }

  /** Returns settings that print lines, with no hints. */
  public static Settings of(int ranks, Mode mode, int repetitions) {
    return new Settings(
        ranks, mode, Map.of(), false, repetitions, Report.Style.LINES, List.of(), "");
  }

  /** Returns the hints for the files. */
  public Hints hints() {
    Hints hints = Hints.none();
    for (var hint : hintValues.entrySet()) {
      hints = hints.with(hint.getKey(), hint.getValue());
    }
    return hints;
  }

  /** Returns where a timed write ends. */
  public String destination() {
    return sync ? "to disk" : "to the page cache";
  }
}
