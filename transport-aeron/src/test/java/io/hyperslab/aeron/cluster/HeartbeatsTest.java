package io.hyperslab.aeron.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.hyperslab.aeron.chronicle.FailureNotice;
import io.hyperslab.aeron.host.Budget;
import io.hyperslab.aeron.host.HostDirectory;
import io.hyperslab.aeron.host.Threads;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class HeartbeatsTest {
  private static final Duration LONG = Duration.ofMinutes(5);

  private static Roster twoHosts() throws IOException {
    Map<String, String> second = new HashMap<>(Roster.introduction());
    second.put("label", "second");
    return new Roster(List.of(Roster.introduction(), second));
  }

  private static void connect(Heartbeats zero, Heartbeats one) throws IOException {
    List<Station> stations = new ArrayList<>();
    for (Heartbeats host : List.of(zero, one)) {
      stations.add(
          new Station(new HostDirectory(Path.of("")), new Budget(0, 0), 0, 0, host.port()));
    }
    zero.connect(stations);
    one.connect(stations);
  }

  @Test
  void aHostStaysUntilEveryOtherHasFinished() throws IOException {
    Roster roster = twoHosts();
    try (Heartbeats zero = new Heartbeats(roster, 0, LONG);
        Heartbeats one = new Heartbeats(roster, 1, LONG)) {
      connect(zero, one);
      zero.finish();
      for (int turn = 0; turn < 30; turn++) {
        assertThat(zero.turn()).isNull();
        assertThat(one.turn()).isNull();
        assertThat(zero.mayStop()).isFalse();
        Threads.pause(1_000_000);
      }
      one.finish();
      while (!zero.mayStop() || !one.mayStop()) {
        assertThat(zero.turn()).isNull();
        assertThat(one.turn()).isNull();
      }
    }
  }

  @Test
  void anotherJobsDatagramsAreSilence() throws IOException {
    try (Heartbeats ours = new Heartbeats(twoHosts(), 0, Duration.ofMillis(300));
        Heartbeats theirs = new Heartbeats(twoHosts(), 1, LONG)) {
      connect(ours, theirs);
      theirs.fail("not our failure");
      String failure;
      do {
        theirs.turn();
        failure = ours.turn();
      } while (failure == null);
      assertThat(failure).startsWith("rank 1 on ").contains("has been silent");
    }
  }

  @Test
  void aMalformedNoticeIsNoMessage() {
    byte[] notice = FailureNotice.encode("rank 1: 温度");
    assertThat(FailureNotice.decode(notice)).contains("rank 1: 温度");
    for (int length = 0; length < notice.length; length++) {
      assertThat(FailureNotice.decode(Arrays.copyOf(notice, length)).orElse("")).isEmpty();
    }
    assertThat(FailureNotice.decode(new byte[] {-1, -1, -1, -1, 7})).isEmpty();
  }
}
