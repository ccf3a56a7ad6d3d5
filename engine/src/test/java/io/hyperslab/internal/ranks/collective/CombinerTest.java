package io.hyperslab.internal.ranks.collective;

import static org.assertj.core.api.Assertions.assertThat;

import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Slab;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The operators against a twin in unbounded integers and plain doubles. */
class CombinerTest {
  private static final int COUNT = 2500;

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.MATCH_ALL, names = "U?INT.*")
  void integers(Primitive type) {
    int width = (int) type.sizeBytes();
    Random random = new Random(width);
    byte[] left = new byte[COUNT * width];
    byte[] right = new byte[COUNT * width];
    random.nextBytes(left);
    random.nextBytes(right);
    Arrays.fill(left, 0, 40 * width, (byte) 0);
    Arrays.fill(right, 20 * width, 60 * width, (byte) 0);
    for (Arithmetic operator : Arithmetic.values()) {
      byte[] result = new byte[left.length];
      new Combiner()
          .use(operator, type)
          .combine(Slab.of(left), 0, Slab.of(right), 0, Slab.of(result), 0, left.length);
      byte[] expected = new byte[left.length];
      for (int i = 0; i < COUNT; i++) {
        BigInteger value =
            operator.isLocation()
                ? read(type, leftWins(operator, type, left, right, i & -2) ? left : right, i)
                : twin(operator, read(type, left, i), read(type, right, i));
        for (int b = 0; b < width; b++) {
          expected[at(type, i, b)] = value.shiftRight(8 * b).byteValue();
        }
      }
      assertThat(Arrays.mismatch(expected, result)).as("%s", operator).isEqualTo(-1);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"SUM", "PRODUCT", "MIN", "MAX"})
  void reals(Arithmetic operator) {
    double[] special = {0.0, -0.0, Double.NaN, Double.NEGATIVE_INFINITY, 1.5};
    Random random = new Random(1);
    double[][] doubles = new double[3][COUNT];
    float[][] floats = new float[3][COUNT];
    short[][] halves = new short[3][COUNT];
    for (int i = 0; i < COUNT; i++) {
      for (int side = 0; side < 2; side++) {
        doubles[side][i] = i < 25 ? special[side == 0 ? i % 5 : i / 5] : random.nextGaussian();
        floats[side][i] = (float) doubles[side][i];
        halves[side][i] = Float.floatToFloat16(floats[side][i]);
      }
    }
    combine(operator, Stream.of(doubles).map(Slab::of).toList());
    combine(operator, Stream.of(floats).map(Slab::of).toList());
    combine(operator, Stream.of(halves).map(Primitive.FLOAT16::over).toList());
    for (int i = 0; i < COUNT; i++) {
      assertThat(Double.valueOf(doubles[2][i]))
          .isEqualTo(Double.valueOf(twin(operator, doubles[0][i], doubles[1][i])));
      assertThat(Float.valueOf(floats[2][i]))
          .isEqualTo(Float.valueOf((float) twin(operator, floats[0][i], floats[1][i])));
      double half =
          twin(operator, Float.float16ToFloat(halves[0][i]), Float.float16ToFloat(halves[1][i]));
      assertThat(Float.valueOf(Float.float16ToFloat(halves[2][i])))
          .isEqualTo(Float.valueOf(Float.float16ToFloat(Float.floatToFloat16((float) half))));
    }
  }

  /** Off the heap they skip the lanes, which the same numbers on the heap go through. */
  @ParameterizedTest
  @EnumSource(names = {"FLOAT64", "INT64", "UINT64"})
  void longSumsWhereTheyLie(Primitive type) {
    Random random = new Random(type.name().hashCode());
    long bytes = DirectSums.LEAST_BYTES + 8L * random.nextInt(COUNT);
    for (long resultByte : new long[] {8, bytes + 24, 2 * bytes + 40}) {
      long[] words =
          random.doubles(3 * bytes / 8 + 6, -1, 1).mapToLong(Double::doubleToLongBits).toArray();
      MemorySegment heap = MemorySegment.ofArray(words);
      try (Arena arena = Arena.ofConfined()) {
        MemorySegment offHeap = arena.allocate(heap.byteSize() + 1).asSlice(1).copyFrom(heap);
        for (Slab all : List.of(Slab.of(heap), Slab.of(offHeap))) {
          new Combiner()
              .use(Arithmetic.SUM, type)
              .combine(all, 8, all, bytes + 24, all, resultByte, bytes);
        }
        assertThat(heap.mismatch(offHeap)).as("result at %d", resultByte).isEqualTo(-1);
        Slab run = Slab.of(offHeap.asSlice(0, 8));
        assertThat(DirectSums.add(type, run, run, run)).isTrue();
      }
    }
  }

  @Test
  void aLocatedNanWinsFromEitherSide() {
    double[] left = {Double.NaN, 4, 1, 4, 2, 9, 2, 1};
    double[] right = {1, 5, Double.NaN, 5, 2, 3, 3, 0};
    double[] result = new double[left.length];
    combine(Arithmetic.MIN_LOCATION, List.of(Slab.of(left), Slab.of(right), Slab.of(result)));
    assertThat(Arrays.toString(result)).isEqualTo("[NaN, 4.0, NaN, 5.0, 2.0, 3.0, 2.0, 1.0]");
  }

  private static void combine(Arithmetic operator, List<Slab> slabs) {
    new Combiner()
        .use(operator, slabs.get(0).primitive().orElseThrow())
        .combine(slabs.get(0), 0, slabs.get(1), 0, slabs.get(2), 0, slabs.get(0).sizeBytes());
  }

  private static boolean leftWins(
      Arithmetic operator, Primitive type, byte[] left, byte[] right, int i) {
    int order = read(type, left, i).compareTo(read(type, right, i));
    return order == 0
        ? read(type, left, i + 1).compareTo(read(type, right, i + 1)) <= 0
        : (order < 0) == (operator == Arithmetic.MIN_LOCATION);
  }

  private static BigInteger twin(Arithmetic operator, BigInteger a, BigInteger b) {
    return switch (operator) {
      case SUM -> a.add(b);
      case PRODUCT -> a.multiply(b);
      case MIN -> a.min(b);
      case MAX -> a.max(b);
      case BIT_AND -> a.and(b);
      case BIT_OR -> a.or(b);
      case BIT_XOR -> a.xor(b);
      case LOGICAL_AND -> BigInteger.valueOf(a.abs().signum() & b.abs().signum());
      case LOGICAL_OR -> BigInteger.valueOf(a.abs().signum() | b.abs().signum());
      case LOGICAL_XOR -> BigInteger.valueOf(a.abs().signum() ^ b.abs().signum());
      case REPLACE -> b;
      default -> a;
    };
  }

  private static double twin(Arithmetic operator, double a, double b) {
    return switch (operator) {
      case SUM -> a + b;
      case PRODUCT -> a * b;
      case MIN -> Math.min(a, b);
      default -> Math.max(a, b);
    };
  }

  private static BigInteger read(Primitive type, byte[] data, int index) {
    byte[] big = new byte[(int) type.sizeBytes()];
    for (int b = 0; b < big.length; b++) {
      big[big.length - 1 - b] = data[at(type, index, b)];
    }
    return type.name().startsWith("U") ? new BigInteger(1, big) : new BigInteger(big);
  }

  /** Where an element's byte lies, counting from the least significant. */
  private static int at(Primitive type, int index, int b) {
    int width = (int) type.sizeBytes();
    return index * width + (ByteOrder.nativeOrder() == ByteOrder.LITTLE_ENDIAN ? b : width - 1 - b);
  }
}
