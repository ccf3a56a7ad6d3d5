package io.hyperslab.internal.text;

import static org.assertj.core.api.Assertions.assertThat;

import io.hyperslab.pack.Primitive;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** The quick spelling of floats, against the one in exact decimal arithmetic. */
class CdlNumbersTest {
  private static final PrintfFormat SEVEN =
      PrintfFormat.parse("%.7g", Primitive.FLOAT32).orElseThrow();
  private static final PrintfFormat FIFTEEN =
      PrintfFormat.parse("%.15g", Primitive.FLOAT64).orElseThrow();

  @Test
  void everyMagnitudeTieAndPowerOfTenIsRoundedAsInC() {
    var random = new Random(7);
    for (int i = 0; i < 20_000; i++) {
      double power = Double.parseDouble("1e" + random.nextInt(-25, 38));
      String tie = random.nextLong(1, i % 2 == 0 ? 10_000_000 : 1_000_000_000_000_000L) + "5";
      for (double value :
          new double[] {
            (random.nextDouble() - 0.5) * power,
            power * (1 + random.nextInt(-9, 10) * Math.scalb(1.0, -random.nextInt(20, 54))),
            Double.parseDouble(tie + "e" + random.nextInt(-30, 10)),
            Math.scalb((double) random.nextInt(1 << 24), -random.nextInt(12)),
            Math.scalb(random.nextDouble(), random.nextInt(-1074, 120))
          }) {
        assertThat(CdlNumbers.data(value, false)).isEqualTo(FIFTEEN.format(value));
        double single = (float) value;
        assertThat(CdlNumbers.data(single, true)).isEqualTo(SEVEN.format(single));
      }
    }
  }
}
