package io.hyperslab.internal.ranks.onesided;

import static io.hyperslab.internal.ranks.onesided.LockMode.EXCLUSIVE;
import static io.hyperslab.internal.ranks.onesided.LockMode.SHARED;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The ticket lock against a plain queue, also while its counters overflow. */
class ControlTest {
  private record Ticket(LockMode mode, long number) {}

  @ParameterizedTest
  @ValueSource(longs = {0, 0xFFFF_FFF0L, 0xFFFF_FFF0_FFFF_FFF0L})
  void grantsInOrderOfRequests(long start) {
    long[] words = new long[(int) Control.BYTES / Long.BYTES];
    words[0] = start;
    words[1] = start;
    Control control = new Control(MemorySegment.ofArray(words));
    Random random = new Random(start);
    List<Ticket> queue = new ArrayList<>();
    for (int step = 0; step < 500; step++) {
      int holders = (int) queue.stream().takeWhile(each -> each.mode() == SHARED).count();
      holders = Math.min(queue.size(), Math.max(1, holders));
      for (int i = 0; i < queue.size(); i++) {
        assertThat(control.isGranted(queue.get(i).mode(), queue.get(i).number()))
            .isEqualTo(i < holders);
      }
      if (queue.isEmpty() || random.nextBoolean()) {
        LockMode mode = random.nextBoolean() ? SHARED : EXCLUSIVE;
        queue.add(new Ticket(mode, control.request(mode)));
      } else {
        control.release(queue.remove(random.nextInt(holders)).mode());
      }
    }
  }
}
