package io.hyperslab.h5.journal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ByteRangesTest {
  @Test
  void agreesWithAMapOfSingleBytes() {
    var random = new Random(1);
    for (int round = 0; round < 200; round++) {
      var ranges = new ByteRanges();
      var naive = new HashMap<Integer, Byte>();
      for (int step = 0; step < 20; step++) {
        int address = random.nextInt(200);
        byte[] bytes = new byte[1 + random.nextInt(40)];
        random.nextBytes(bytes);
        byte[] expected = bytes.clone();
        int held = 0;
        for (int i = 0; i < bytes.length; i++) {
          expected[i] = naive.getOrDefault(address + i, bytes[i]);
          held += naive.containsKey(address + i) ? 1 : 0;
        }
        byte[] found = bytes.clone();
        assertThat(ranges.copyTo(address, found)).isEqualTo(held);
        assertThat(found).isEqualTo(expected);
        assertThat(ranges.touches(address, bytes.length)).isEqualTo(held > 0);
        boolean replaces = random.nextBoolean();
        if (replaces) {
          ranges.put(address, bytes);
        } else {
          ranges.putAbsent(address, bytes);
        }
        for (int i = 0; i < bytes.length; i++) {
          naive.put(address + i, replaces ? bytes[i] : expected[i]);
        }
      }
    }
  }
}
