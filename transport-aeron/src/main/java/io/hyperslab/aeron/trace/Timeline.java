package io.hyperslab.aeron.trace;

import com.google.gson.stream.JsonWriter;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.Map;

/** A trace in the Trace Event JSON format, with a process for each rank. */
public final class Timeline {
  private Timeline() {}

  /** Writes these files, given by rank, and flushes the writer. */
  public static void write(Map<Integer, Path> files, Writer out) throws IOException {
    long earliestNanos = Long.MAX_VALUE;
    for (Path file : files.values()) {
      earliestNanos = Math.min(earliestNanos, Replay.startOf(file));
    }
    long originNanos = earliestNanos;
    JsonWriter json = new JsonWriter(out);
    json.beginObject().name("displayTimeUnit").value("ns").name("traceEvents").beginArray();
    for (Map.Entry<Integer, Path> file : files.entrySet()) {
      int process = file.getKey() + 1; // Viewers keep process 0 for the idle task.
      json.beginObject().name("ph").value("M").name("name").value("process_name");
      json.name("pid").value(process).name("args").beginObject();
      json.name("name").value("rank " + file.getKey()).endObject().endObject();
      Replay.of(file.getValue(), call -> event(json, process, call, originNanos));
    }
    json.endArray().endObject().flush();
  }

  private static void event(JsonWriter json, int process, TracedCall call, long originNanos)
      throws IOException {
    json.beginObject().name("ph").value("X").name("name").value(call.name());
    json.name("pid").value(process).name("tid").value(call.thread());
    json.name("ts").value(microseconds(call.beginNanos() - originNanos));
    json.name("dur").value(microseconds(call.endNanos() - call.beginNanos()));
    json.name("args").beginObject().name("bytes").value(call.bytes());
    if (call.peer() >= 0) {
      json.name("peer").value(call.peer());
    }
    if (!call.file().isEmpty()) {
      json.name("file").value(call.file());
    }
    if (!call.finished()) {
      json.name("unfinished").value(true);
    }
    json.endObject().endObject();
  }

  private static BigDecimal microseconds(long nanos) {
    return BigDecimal.valueOf(nanos, 3);
  }
}
