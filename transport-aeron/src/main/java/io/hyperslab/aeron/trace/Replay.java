package io.hyperslab.aeron.trace;

import io.hyperslab.aeron.chronicle.RecordFileReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Reads one rank's journal and hands on each call as it ends, inner calls first. */
final class Replay {
  /** Takes the calls. */
  @FunctionalInterface
  interface Listener {
    void onCall(TracedCall call) throws IOException;
  }

  private static final class Open {
    final TracedCall call;
    final @Nullable Open outer;
    long innerNanos;

    Open(TracedCall call, @Nullable Open outer) {
      this.call = call;
      this.outer = outer;
    }
  }

  private final List<String> names = new ArrayList<>(List.of(""));
  private final TreeMap<Long, Open> openByNumber = new TreeMap<>();
  private final Map<Long, Open> innermostByThread = new HashMap<>();
  private final Listener listener;
  private long calls;
  private long size;
  private long startNanos;
  private long nowNanos;
  private boolean left;
  private @Nullable String failure;

  private Replay(Listener listener) {
    this.listener = listener;
  }

  static Replay of(Path file, Listener listener) throws IOException {
    Replay replay = new Replay(listener);
    try (RecordFileReader records = new RecordFileReader(file)) {
      while (records.next()) {
        replay.apply(records);
      }
    }
    while (!replay.openByNumber.isEmpty()) {
      replay.end(replay.openByNumber.pollLastEntry().getValue(), false);
    }
    return replay;
  }

  /** When the rank began to record, without reading on; {@code Long.MAX_VALUE} if it never did. */
  static long startOf(Path file) throws IOException {
    Replay replay = new Replay(_ -> {});
    try (RecordFileReader records = new RecordFileReader(file)) {
      if (!records.next()) {
        return Long.MAX_VALUE;
      }
      replay.apply(records);
      return replay.startNanos;
    }
  }

  private void apply(RecordFileReader record) throws IOException {
    int kind = Math.clamp(record.number(), 0, Integer.MAX_VALUE);
    nowNanos += record.number();
    if ((size == 0) != (kind == TraceFormat.START)) {
      throw record.corrupt("a trace has one start record, its first");
    }
    switch (kind) {
      case TraceFormat.START -> {
        size = record.number();
        startNanos = record.number();
        nowNanos = startNanos;
      }
      case TraceFormat.NAME -> names.add(record.text());
      case TraceFormat.BEGIN -> begin(record);
      case TraceFormat.END -> {
        Open open = openByNumber.remove(calls - record.number());
        if (open == null) {
          throw record.corrupt("a call ends that has not begun");
        }
        end(open, true);
      }
      case TraceFormat.FAILURE -> failure = record.text();
      case TraceFormat.LEFT -> left = true;
      default -> throw record.corrupt("no record has the kind " + kind);
    }
  }

  private void begin(RecordFileReader record) throws IOException {
    long thread = record.number();
    String name = name(record);
    long peer = record.number();
    String file = name(record);
    TracedCall call =
        new TracedCall(name, thread, peer, file, record.number(), nowNanos, nowNanos, 0, false);
    Open open = new Open(call, innermostByThread.get(thread));
    openByNumber.put(++calls, open);
    innermostByThread.put(thread, open);
  }

  private String name(RecordFileReader record) throws IOException {
    long number = record.number();
    if (number < 0 || number >= names.size()) {
      throw record.corrupt("a call uses name " + number + ", which is not defined");
    }
    return names.get((int) number);
  }

  private void end(Open open, boolean finished) throws IOException {
    TracedCall call = open.call;
    if (open.outer == null) {
      innermostByThread.remove(call.thread());
    } else {
      innermostByThread.put(call.thread(), open.outer);
      open.outer.innerNanos += nowNanos - call.beginNanos();
    }
    listener.onCall(
        new TracedCall(
            call.name(),
            call.thread(),
            call.peer(),
            call.file(),
            call.bytes(),
            call.beginNanos(),
            nowNanos,
            open.innerNanos,
            finished));
  }

  /** The number of ranks in the job, or 0 if the file is empty. */
  long size() {
    return size;
  }

  long durationNanos() {
    return nowNanos - startNanos;
  }

  boolean hasLeft() {
    return left;
  }

  @Nullable String failure() {
    return failure;
  }
}
