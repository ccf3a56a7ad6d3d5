package io.hyperslab.aeron.trace;

import io.hyperslab.aeron.cluster.JobSlot;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The text report of a trace: where the time went, and where each rank stopped. */
public final class Summary {
  private static final class Total {
    long calls;
    long bytes;
    long nanos;
    long ownNanos;
    long longestNanos;
  }

  private final Map<String, Total> totals = new TreeMap<>();
  private final List<TracedCall> unfinished = new ArrayList<>();
  private @Nullable TracedCall last;
  private long insideNanos;

  private Summary() {}

  /** Reports on these files, given by rank. */
  public static void write(Map<Integer, Path> files, Appendable out) throws IOException {
    Summary summary = new Summary();
    Map<Long, String> endings = new TreeMap<>();
    long size = 0;
    for (Map.Entry<Integer, Path> file : files.entrySet()) {
      summary.unfinished.clear();
      summary.last = null;
      summary.insideNanos = 0;
      Replay replay = Replay.of(file.getValue(), summary::add);
      size = Math.max(size, Math.min(replay.size(), JobSlot.MOST_RANKS));
      endings.put((long) file.getKey(), summary.ending(replay));
    }
    for (long rank = 0; rank < size; rank++) {
      endings.putIfAbsent(rank, "left no trace");
    }
    summary.table(out);
    out.append(System.lineSeparator());
    for (Map.Entry<Long, String> ending : endings.entrySet()) {
      out.append(String.format(Locale.ROOT, "rank %d: %s%n", ending.getKey(), ending.getValue()));
    }
  }

  private void add(TracedCall call) {
    long nanos = call.endNanos() - call.beginNanos();
    Total total = totals.computeIfAbsent(call.name(), _ -> new Total());
    total.calls++;
    total.bytes += Math.max(0, call.bytes());
    total.nanos += nanos;
    total.ownNanos += nanos - call.innerNanos();
    total.longestNanos = Math.max(total.longestNanos, nanos);
    insideNanos += nanos - call.innerNanos();
    if (call.finished()) {
      last = call;
    } else {
      unfinished.add(call);
    }
  }

  private String ending(Replay replay) {
    String where;
    if (!unfinished.isEmpty()) {
      List<String> calls = new ArrayList<>();
      for (int i = 0; i < unfinished.size(); i++) {
        boolean nested = i > 0 && unfinished.get(i - 1).thread() == unfinished.get(i).thread();
        calls.add((i == 0 ? "" : nested ? ", inside " : " and in ") + unfinished.get(i).describe());
      }
      where = "stopped in " + String.join("", calls);
    } else if (replay.hasLeft() && replay.failure() == null) {
      where = "finished";
    } else {
      where = last == null ? "stopped before its first call" : "stopped after " + last.describe();
    }
    return String.format(
        Locale.ROOT,
        "%s; %.3f s in calls of %.3f s traced%s",
        where,
        insideNanos / 1e9,
        replay.durationNanos() / 1e9,
        replay.failure() == null ? "" : "; was told: " + replay.failure());
  }

  private void table(Appendable out) throws IOException {
    out.append(
        String.format(
            Locale.ROOT,
            "%-24s %10s %16s %12s %12s %12s%n",
            "call",
            "count",
            "bytes",
            "total s",
            "own s",
            "longest s"));
    List<Map.Entry<String, Total>> rows = new ArrayList<>(totals.entrySet());
    rows.sort(Comparator.comparingLong(row -> -row.getValue().ownNanos));
    for (Map.Entry<String, Total> row : rows) {
      Total total = row.getValue();
      out.append(
          String.format(
              Locale.ROOT,
              "%-24s %10d %16d %12.6f %12.6f %12.6f%n",
              row.getKey(),
              total.calls,
              total.bytes,
              total.nanos / 1e9,
              total.ownNanos / 1e9,
              total.longestNanos / 1e9));
    }
  }
}
