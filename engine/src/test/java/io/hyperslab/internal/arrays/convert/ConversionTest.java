package io.hyperslab.internal.arrays.convert;

import static io.hyperslab.pack.Primitive.CHAR;
import static io.hyperslab.pack.Primitive.FLOAT32;
import static io.hyperslab.pack.Primitive.FLOAT64;
import static io.hyperslab.pack.Primitive.INT16;
import static io.hyperslab.pack.Primitive.INT32;
import static io.hyperslab.pack.Primitive.INT64;
import static io.hyperslab.pack.Primitive.INT8;
import static io.hyperslab.pack.Primitive.UINT16;
import static io.hyperslab.pack.Primitive.UINT32;
import static io.hyperslab.pack.Primitive.UINT64;
import static io.hyperslab.pack.Primitive.UINT8;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hyperslab.RangeException;
import io.hyperslab.pack.Primitive;
import java.lang.foreign.MemorySegment;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ConversionTest {
  private static final List<Primitive> INTEGERS =
      List.of(INT8, INT16, INT32, INT64, UINT8, UINT16, UINT32, UINT64);

  /** Every power of two that bounds a type, and its neighbours. */
  private static List<BigInteger> edges() {
    var edges = new ArrayList<BigInteger>();
    for (int bits : new int[] {0, 7, 8, 15, 16, 31, 32, 63, 64}) {
      for (int nudge = -1; nudge <= 1; nudge++) {
        BigInteger edge = BigInteger.ONE.shiftLeft(bits).add(BigInteger.valueOf(nudge));
        edges.addAll(List.of(edge, edge.negate()));
      }
    }
    return edges;
  }

  private static boolean fits(BigInteger value, Primitive type) {
    long bits = 8 * type.sizeBytes();
    return type.name().startsWith("U")
        ? value.signum() >= 0 && value.bitLength() <= bits
        : value.bitLength() < bits;
  }

  private static MemorySegment holding(BigInteger value, Primitive type) {
    var memory = MemorySegment.ofArray(new byte[8]);
    Elements.setLong(type, memory, 0, value.longValue());
    return memory;
  }

  private static MemorySegment convert(MemorySegment source, Primitive from, Primitive to)
      throws RangeException {
    var target = MemorySegment.ofArray(new long[1]);
    new Conversion(from, to, "x").apply(source, target, 1, 0);
    return target;
  }

  private static void check(MemorySegment source, Primitive from, Primitive to, BigInteger exact)
      throws RangeException {
    if (fits(exact, to)) {
      assertThat(convert(source, from, to).mismatch(holding(exact, to)))
          .as("%s from %s to %s", exact, from, to)
          .isEqualTo(-1);
    } else {
      assertThatThrownBy(() -> convert(source, from, to), "%s from %s to %s", exact, from, to)
          .isInstanceOf(RangeException.class);
    }
  }

  @Test
  void integersFitExactlyWhenArithmeticSaysSo() throws RangeException {
    for (Primitive to : INTEGERS) {
      for (BigInteger value : edges()) {
        for (Primitive from : INTEGERS) {
          if (fits(value, from)) {
            check(holding(value, from), from, to, value);
          }
        }
        for (double fraction : new double[] {-0.5, 0, 0.5}) {
          double near = value.doubleValue() + fraction;
          var source = MemorySegment.ofArray(new double[] {near});
          check(source, FLOAT64, to, new BigDecimal(near).toBigInteger());
        }
      }
    }
  }

  @Test
  void floatsKeepInfinityAndNanButNotOverflow() throws RangeException {
    for (double value : new double[] {Double.NaN, Double.NEGATIVE_INFINITY, 0.1, 1e-60}) {
      var source = MemorySegment.ofArray(new double[] {value});
      assertThat(Float.valueOf(convert(source, FLOAT64, FLOAT32).toArray(JAVA_FLOAT)[0]))
          .isEqualTo(Float.valueOf((float) value));
    }
    assertThatThrownBy(() -> convert(MemorySegment.ofArray(new double[] {1e39}), FLOAT64, FLOAT32))
        .hasMessage("x: element 0 is 1.0E39, which does not fit FLOAT32");
    assertThatThrownBy(
            () -> convert(MemorySegment.ofArray(new double[] {Double.NaN}), FLOAT64, INT32))
        .isInstanceOf(RangeException.class);
  }

  @Test
  void textIsNoNumber() {
    assertThatIllegalArgumentException().isThrownBy(() -> new Conversion(CHAR, INT8, "x"));
  }
}
