package io.hyperslab.internal.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Random;
import org.junit.jupiter.api.Test;

class Utf8Test {
  @Test
  void anyBytesComeBackAndPrintSafely() {
    Random random = new Random(1);
    int[] telling = {
      0, 0x1b, 'a', 0x80, 0x9b, 0xa0, 0xb2, 0xbd, 0xbf, 0xc2, 0xed, 0xef, 0xf0, 0xf4
    };
    for (int trial = 0; trial < 20_000; trial++) {
      byte[] bytes = new byte[random.nextInt(8)];
      for (int i = 0; i < bytes.length; i++) {
        bytes[i] = (byte) telling[random.nextInt(telling.length)];
      }
      String text = Utf8.decode(bytes);
      assertThat(Utf8.encode(text)).isEqualTo(bytes);
      String shown = Terminal.safe(text) + CdlText.name(text) + CdlText.quoted(text);
      assertThat(shown.codePoints()).allMatch(Terminal::isPrintable);
    }
  }

  @Test
  void aSurrogateThatStandsForNoByteIsRefused() {
    assertThatThrownBy(() -> Utf8.encode("a\ud800")).hasMessageContaining("U+D800 at index 1");
    assertThat(Utf8.isStorable("\udcc2\udcb5")).as("bytes that would come back as µ").isFalse();
  }
}
