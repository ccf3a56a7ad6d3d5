package io.hyperslab.aeron;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.hyperslab.CorruptFileException;
import io.hyperslab.aeron.trace.Recorder;
import io.hyperslab.internal.ranks.transport.TraceSink;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import net.openhft.chronicle.core.analytics.AnalyticsFacade;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TraceTest {
  private static final String AWKWARD = "a \"b\"\\\n%s 温度 😀.nc";

  @TempDir Path folder;

  private void recordTwoOfThreeRanks() throws IOException {
    try (Recorder zero = new Recorder(folder, 0, 3);
        Recorder one = new Recorder(folder, 1, 3)) {
      long outer = zero.begin("writeAll", TraceSink.NO_PEER, AWKWARD, 5L << 32);
      zero.end(zero.begin("barrier", TraceSink.NO_PEER, null, 0));
      zero.end(outer);
      one.begin("writeAll", TraceSink.NO_PEER, "f.nc", 0);
      one.begin("receive", 0, null, 8);
    }
  }

  private String summary() throws IOException {
    StringBuilder text = new StringBuilder();
    Trace.read(folder).summary(text);
    return text.toString();
  }

  @Test
  void theSummarySaysWhereEachRankStopped() throws IOException {
    recordTwoOfThreeRanks();
    assertThat(summary())
        .containsPattern("writeAll +2 +21474836480 ")
        .contains("rank 0: finished;")
        .contains("rank 1: stopped in receive with rank 0 (8 bytes), inside writeAll of f.nc;")
        .contains("rank 2: left no trace");
  }

  @Test
  void theTimelineNestsCallsAndKeepsText() throws IOException {
    recordTwoOfThreeRanks();
    StringWriter json = new StringWriter();
    Trace.read(folder).timeline(json);
    JsonArray events =
        JsonParser.parseString(json.toString()).getAsJsonObject().getAsJsonArray("traceEvents");
    assertThat(events.size()).isEqualTo(6);
    JsonObject inner = events.get(1).getAsJsonObject();
    JsonObject outer = events.get(2).getAsJsonObject();
    assertThat(outer.getAsJsonObject("args").get("file").getAsString()).isEqualTo(AWKWARD);
    assertThat(inner.get("ts").getAsDouble()).isGreaterThanOrEqualTo(outer.get("ts").getAsDouble());
    assertThat(inner.get("dur").getAsDouble()).isLessThanOrEqualTo(outer.get("dur").getAsDouble());
    assertThat(events.get(4).toString()).contains("\"unfinished\":true", "\"peer\":0");
  }

  @Test
  void threadsRecordAcrossManyChunksWhileInterrupted() throws Exception {
    try (Recorder recorder = new Recorder(folder, 0, 1)) {
      Callable<Boolean> work =
          () -> {
            Thread.currentThread().interrupt();
            for (int i = 0; i < 200_000; i++) {
              recorder.end(recorder.begin("send", 1, null, 3));
            }
            return Thread.interrupted();
          };
      try (ExecutorService threads = Executors.newFixedThreadPool(3)) {
        for (Future<Boolean> keptFlag : threads.invokeAll(List.of(work, work, work))) {
          assertThat(keptFlag.get()).isTrue();
        }
      }
      assertThat(summary())
          .containsPattern("send +600000 +1800000 ")
          .contains("stopped after send");
    }
    assertThat(Files.size(folder.resolve("rank-0.trace"))).isGreaterThan(8 << 20);
  }

  @Test
  void aDamagedFileIsReadOrRefusedByName() throws IOException {
    recordTwoOfThreeRanks();
    Path file = folder.resolve("rank-0.trace");
    byte[] whole = Files.readAllBytes(file);
    Random random = new Random(4);
    int refused = 0;
    for (int trial = 0; trial < 400; trial++) {
      byte[] damaged = Arrays.copyOf(whole, trial < whole.length ? trial : whole.length);
      if (trial >= whole.length) {
        damaged[random.nextInt(whole.length)] = (byte) random.nextInt();
      }
      Files.write(file, damaged);
      try {
        summary();
      } catch (CorruptFileException e) {
        assertThat(e).hasMessageContaining("rank-0.trace");
        refused++;
      }
    }
    assertThat(refused).isGreaterThan(100);
  }

  @Test
  void aFolderWithoutTracesIsRefused() {
    assertThatThrownBy(this::summary).hasMessageContaining("holds no trace");
    assertThatThrownBy(() -> Trace.read(folder.resolve("x"))).hasMessageEndingWith("not a folder");
  }

  @Test
  void chronicleAnalyticsIsAbsent() throws IOException {
    new Recorder(folder, 0, 1).close();
    assertThat(ClassLoader.getSystemResource("net/openhft/chronicle/bytes/Bytes.class"))
        .isNotNull();
    assertThat(ClassLoader.getSystemResource("net/openhft/chronicle/analytics/Analytics.class"))
        .isNull();
    assertThat(AnalyticsFacade.isEnabled()).isFalse();
    // Chronicle has read our own properties, and so not those of the working directory.
    assertThat(System.getProperty("chronicle.analytics.disable")).isEqualTo("true");
  }
}
