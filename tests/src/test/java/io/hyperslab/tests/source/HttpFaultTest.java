package io.hyperslab.tests.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.FileOptions;
import io.hyperslab.cdf.Cdf;
import io.hyperslab.h5.NetCdf4;
import io.hyperslab.source.Location;
import io.hyperslab.source.RemoteOptions;
import java.io.IOException;
import java.net.URI;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Servers that fail, stall or lie. S3 meets the same faults in {@link S3FaultTest}. */
class HttpFaultTest {
  static byte[] sample;
  private static byte[] classic;
  private static byte[] otherClassic;

  WebServer server;
  URI address;

  @BeforeAll
  static void writeSamples(@TempDir Path folder) throws IOException {
    sample = Samples.bytes(folder, NetCdf4.FORMAT, 1);
    classic = Samples.bytes(folder, Cdf.V5, 1);
    otherClassic = Samples.bytes(folder, Cdf.V5, 2);
  }

  @BeforeEach
  void start() throws IOException {
    server = new WebServer();
    address = put(sample);
  }

  @AfterEach
  void stop() {
    server.close();
  }

  URI put(byte[] bytes) {
    return server.put("a.nc", bytes);
  }

  ArrayFile open(RemoteOptions remote) throws IOException {
    return ArrayFile.open(address, FileOptions.defaults().withRemote(remote));
  }

  int[] read(RemoteOptions remote) throws IOException {
    try (var file = open(remote)) {
      int[] values = file.readInts(file.variable("packed"));
      assertThat(file.readInts(file.variable("plain"))).isEqualTo(values);
      return values;
    }
  }

  static RemoteOptions retrying(int count) {
    return RemoteOptions.defaults().withRetries(count);
  }

  @Test
  void passingFailuresAreRetried() throws IOException {
    Set<Integer> refused = ConcurrentHashMap.newKeySet();
    Set<Integer> dropped = ConcurrentHashMap.newKeySet();
    server.fault =
        answer -> {
          if (answer.end - answer.start > 100_000 && refused.add(answer.start)) {
            answer.refuse(answer.number % 2 == 0 ? 503 : 429);
          } else if (answer.end - answer.start > 500_000 && dropped.add(answer.start)) {
            answer.missingBytes = 1000;
          }
        };
    assertThat(read(retrying(2))).isEqualTo(Samples.values(1));
    assertThat(refused).isNotEmpty();
    assertThat(dropped).isNotEmpty();
  }

  @Test
  void retriesAreBounded() {
    server.fault = answer -> answer.refuse(500);
    assertThatThrownBy(() -> read(retrying(1)))
        .hasMessageStartingWith(address + ": the server answers with status 500")
        .hasMessageEndingWith("(tried 2 times)");
    assertThat(server.requests).hasSize(2);
  }

  @Test
  void aRefusalIsFinal() throws IOException {
    server.fault = answer -> answer.refuse(403);
    assertThatThrownBy(() -> read(retrying(3))).isInstanceOf(AccessDeniedException.class);
    assertThatThrownBy(() -> Location.of(address).exists(retrying(3)))
        .isInstanceOf(AccessDeniedException.class);
    server.fault = answer -> answer.refuse(404);
    assertThatThrownBy(() -> read(retrying(3))).isInstanceOf(NoSuchFileException.class);
    assertThat(Location.of(address).exists(retrying(3))).isFalse();
    assertThat(server.requests).hasSize(4);
  }

  @Test
  void aFailedReadLeavesTheFileUsable() throws IOException {
    try (var file = open(retrying(0))) {
      server.fault = answer -> answer.missingBytes = 1;
      assertThatThrownBy(() -> file.readInts(file.variable("packed")))
          .hasMessageContaining("the connection broke");
      server.fault = _ -> {};
      assertThat(file.readInts(file.variable("packed"))).isEqualTo(Samples.values(1));
    }
  }

  @Test
  void silenceAndATrickleBothMeetTheTimeLimit() {
    RemoteOptions hasty = retrying(0).withTimeout(Duration.ofMillis(200));
    server.fault = _ -> Thread.sleep(Duration.ofHours(1));
    assertThatThrownBy(() -> read(hasty)).hasMessageContaining("time limit of 200 ms");
    server.fault = answer -> answer.pauseMillisPerByte = 20;
    assertThatThrownBy(() -> read(hasty)).hasMessageContaining("time limit of 200 ms");
  }

  @Test
  void shortAndLongRangesAreUsed() throws IOException {
    server.fault =
        answer -> answer.range(answer.start, Math.min(answer.end, answer.start + 50_001));
    assertThat(read(retrying(0))).isEqualTo(Samples.values(1));
    server.fault = answer -> answer.range(answer.start, answer.end + 777);
    assertThat(read(retrying(0))).isEqualTo(Samples.values(1));
  }

  @Test
  void aWrongRangeIsNamed() {
    server.fault = answer -> answer.range(Math.max(0, answer.start - 1), answer.end);
    assertThatThrownBy(() -> read(retrying(0))).hasMessageContaining("sent the wrong range: bytes");
    server.fault = answer -> answer.headers.remove("Content-Range");
    assertThatThrownBy(() -> read(retrying(0))).hasMessageContaining("no valid Content-Range");
    server.fault = answer -> answer.end++;
    assertThatThrownBy(() -> read(retrying(0))).hasMessageContaining("more than the 131072 bytes");
    server.fault = answer -> answer.end--;
    assertThatThrownBy(() -> read(retrying(0))).hasMessageContaining("131071 of 131072 bytes");
    server.fault = answer -> answer.headers.set("Content-Encoding", "gzip");
    assertThatThrownBy(() -> read(retrying(0))).hasMessageContaining("Content-Encoding");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void aServerThatIgnoresRangesSendsTheFileOnce(int fromRequest) throws IOException {
    server.fault =
        answer -> {
          if (answer.number >= fromRequest) {
            answer.whole();
          }
        };
    assertThat(read(retrying(0))).isEqualTo(Samples.values(1));
    assertThat(server.requests).filteredOn(request -> !request.contains("Range=")).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"If-Match", "ETag", "weak ETag", "Last-Modified", "size", "gone"})
  void anObjectThatChangesIsAnErrorUntilRefresh(String sign) throws IOException {
    put(classic);
    server.obeysIfMatch = sign.equals("If-Match");
    server.fault =
        answer -> {
          String tag = answer.headers.remove("ETag").getFirst();
          switch (sign) {
            case "weak ETag" -> answer.headers.set("ETag", "W/" + tag);
            case "Last-Modified" ->
                answer.headers.set(
                    sign,
                    "Mon, 01 Jan 2024 00:00:0%s GMT".formatted(answer.file == classic ? 0 : 1));
            case "size" -> {}
            default -> answer.headers.set("ETag", tag);
          }
        };
    try (var file = open(retrying(0))) {
      put(Arrays.copyOf(otherClassic, classic.length + (sign.equals("size") ? 4 : 0)));
      if (sign.equals("gone")) {
        server.files.clear();
      }
      assertThatThrownBy(() -> file.readInts(file.variable("packed")))
          .hasMessage(address + " changed while it was being read; open it again");
      put(otherClassic);
      file.refresh();
      assertThat(file.readInts(file.variable("packed"))).isEqualTo(Samples.values(2));
    }
  }

  @Test
  void anEmptyObjectIsCalledEmpty() {
    put(new byte[0]);
    assertThatThrownBy(() -> read(retrying(0))).hasMessageContaining("the file is empty");
  }
}
