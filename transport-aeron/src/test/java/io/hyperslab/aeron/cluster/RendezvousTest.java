package io.hyperslab.aeron.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RendezvousTest {
  @TempDir Path folder;

  private List<Map<String, String>> meet(int rank, int size, int seconds, String value)
      throws IOException {
    return new Rendezvous(
            folder, new JobSlot(rank, size, ""), Duration.ofSeconds(seconds), () -> {})
        .exchange(Map.of("a.b", value + rank));
  }

  @Test
  void whatAnEarlierJobLeftMisleadsNobody() throws Exception {
    try (ExecutorService threads = Executors.newCachedThreadPool()) {
      for (String value : List.of("first", "sec=ond\n温", "third")) {
        List<Future<List<Map<String, String>>>> results = new ArrayList<>();
        for (int rank : value.equals("third") ? List.of(0, 1, 2) : List.of(2, 1, 0)) {
          results.add(threads.submit(() -> meet(rank, 3, 60, value)));
          Thread.sleep(20); // Lets the early ranks meet the old files.
        }
        for (Future<List<Map<String, String>>> result : results) {
          assertThat(result.get())
              .extracting(entries -> entries.get("a.b"))
              .containsExactly(value + 0, value + 1, value + 2);
        }
      }
    }
  }

  @Test
  void theFoldersOfJobsThatWereKilledWhileTheyMetAreSwept() throws IOException {
    Path old = Files.createDirectory(folder.resolve(".hyperslab-job-7.0"));
    Files.createFile(old.resolve("call-1"));
    Files.setLastModifiedTime(old, FileTime.fromMillis(0));
    Path fresh = Files.createDirectory(folder.resolve(".hyperslab-job-8.0"));
    meet(0, 1, 1, "");
    assertThat(old).doesNotExist();
    assertThat(fresh).exists();
  }

  @Test
  void aMissingRankIsNamed() {
    assertThatThrownBy(() -> meet(1, 3, 0, "")).hasMessageContaining("rank 0 did not come to");
    assertThatThrownBy(() -> meet(0, 3, 0, "")).hasMessageContaining("2 of 3 ranks [1, 2] did not");
  }

  @Test
  void machinesCannotMeetOnLoopback() throws IOException {
    Map<String, String> elsewhere = new HashMap<>(Roster.introduction());
    elsewhere.put("machine", "another");
    assertThatThrownBy(() -> new Roster(List.of(Roster.introduction(), elsewhere)))
        .hasMessageContainingAll("bound to loopback", "HYPERSLAB_INTERFACE");
  }
}
