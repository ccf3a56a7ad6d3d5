package io.hyperslab.h5.encode;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.BitSet;
import java.util.Random;
import org.junit.jupiter.api.Test;

class FreeSpaceTest {
  @Test
  void agreesWithABitForEachByte() {
    var random = new Random(1);
    var space = new FreeSpace();
    var naive = new BitSet();
    int taken = 0;
    for (int step = 0; step < 5000; step++) {
      int size = 1 + random.nextInt(100);
      int at = random.nextInt(20_000);
      if (random.nextInt(3) == 0) {
        int alignment = 1 << random.nextInt(5);
        int fence = random.nextInt(2) * 128;
        at = (int) space.take(size, alignment, fence);
        if (at >= 0) {
          assertThat(naive.nextClearBit(at)).isGreaterThanOrEqualTo(at + size);
          assertThat(at % alignment).isZero();
          assertThat(fence == 0 || at / fence == (at + size - 1) / fence).isTrue();
          naive.clear(at, at + size);
          taken++;
        } else {
          assertThat(space.stretches()).allMatch(s -> s.sizeBytes() < size + alignment + fence);
        }
      } else if (naive.get(at, at + size).isEmpty()) {
        space.add(at, size);
        naive.set(at, at + size);
      } else {
        int twice = at;
        assertThatThrownBy(() -> space.add(twice, size)).hasMessageContaining("freed twice");
      }
      int next = 0;
      for (FreeSpace.Stretch stretch : space.stretches()) {
        boolean same = stretch.address() == naive.nextSetBit(next);
        next = naive.nextClearBit((int) stretch.address());
        assertThat(same && stretch.end() == next).isTrue();
      }
      assertThat(naive.nextSetBit(next)).isNegative();
    }
    assertThat(taken).isGreaterThan(500);
  }
}
