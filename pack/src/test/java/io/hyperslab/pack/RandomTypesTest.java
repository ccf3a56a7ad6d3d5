package io.hyperslab.pack;

import static io.hyperslab.pack.Twin.NATIVE;
import static io.hyperslab.pack.Twin.SWAPPED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Compares every tier with the naive walker. {@code -Dhyperslab.seeds=N} searches longer. */
class RandomTypesTest {
  private static final int SEEDS = Integer.getInteger("hyperslab.seeds", 360);

  @TempDir Path folder;

  private static void forEachSeed(BiConsumer<Walk, Random> check) {
    for (int seed = 0; seed < SEEDS; seed++) {
      // Generators with neighbouring seeds begin alike.
      Random random = new Random(new SplittableRandom(seed).nextLong());
      Walk walk = new RandomTypes(random).next();
      try {
        check.accept(walk, random);
      } catch (AssertionError | RuntimeException e) {
        throw new AssertionError("seed " + seed + ": " + walk.type(), e);
      }
    }
  }

  @Test
  void sizesAndTrueBoundsAreThoseOfTheElements() {
    forEachSeed((walk, _) -> {
      assertThat(walk.type().sizeBytes()).isEqualTo(walk.sizeBytes());
      assertThat(walk.type().trueLowerBoundBytes()).isEqualTo(walk.lowBytes());
      assertThat(walk.type().trueExtentBytes()).isEqualTo(walk.spanBytes());
      int[] places = walk.places(false);
      boolean ascending = true;
      for (int i = 1; i < places.length; i++) {
        ascending &= places[i] > places[i - 1];
      }
      assertThat(walk.type().isAscending()).isEqualTo(ascending);
    });
  }

  @ParameterizedTest
  @EnumSource(names = {"BULK", "SCALAR", "VECTOR_512"})
  void aPartNeedsJustTheMemoryThatItTouches(Tier tier) {
    tier.run(RandomTypesTest::packParts);
  }

  private static void packParts() {
    forEachSeed((walk, random) -> {
      int[] places = walk.places(false);
      if (places.length == 0) {
        return;
      }
      int from = random.nextInt(places.length);
      int length = 1 + random.nextInt(places.length - from);
      var touched = Arrays.stream(places, from, from + length).summaryStatistics();
      byte[] window = new byte[touched.getMax() - touched.getMin() + 1];
      random.nextBytes(window);
      MemorySegment memory = MemorySegment.ofArray(window);
      long offset = -walk.lowBytes() - touched.getMin();

      byte[] packed = new byte[length];
      Slab.copy(walk.type().partOver(memory, offset, from, length), Slab.of(packed));
      for (int i = 0; i < length; i++) {
        assertThat(packed[i]).isEqualTo(window[places[from + i] - touched.getMin()]);
      }
      for (int shift : new int[] {-1, 1}) {
        assertThatThrownBy(() -> walk.type().partOver(memory, offset + shift, from, length))
            .isInstanceOf(IndexOutOfBoundsException.class);
      }
    });
  }

  @Test
  @SuppressWarnings("deprecation") // It is deprecated only for users.
  void offsetsAndPackedBytesTranslateAsTheWalkerSays() {
    forEachSeed((walk, random) -> {
      int[] places = walk.places(false);
      for (int turn = 0; turn < 20 && places.length > 0; turn++) {
        int from = random.nextInt(places.length);
        assertThat(walk.type().offsetBytesOf(from)).isEqualTo(walk.lowBytes() + places[from]);
        int to = from + 1;
        while (to < places.length && places[to] > places[to - 1]) {
          to++;
        }
        int place = random.nextInt(places[from] - 2, places[to - 1] + 3);
        assertThat(walk.type().bytesBelow(walk.lowBytes() + place, from, to - from))
            .isEqualTo(Arrays.stream(places, from, to).filter(each -> each < place).count());
      }
    });
  }

  @Test
  void decodedTypesAreEqualAndPackAlike() {
    try (var memories = new Memories(folder)) {
      forEachSeed((walk, random) -> {
        Datatype decoded = Datatype.decode(walk.type().encode());
        assertThat(decoded.encode()).isEqualTo(walk.type().encode());
        new Twin(memories).packAndUnpack(decoded, 1, walk, SWAPPED, random);
      });
    }
  }

  @ParameterizedTest
  @EnumSource
  void packsAndUnpacksAsTheWalkerDoes(Tier tier) {
    try (var memories = new Memories(folder)) {
      Twin twin = new Twin(memories);
      tier.run(() ->
          forEachSeed((walk, random) -> {
            twin.packAndUnpack(walk.type(), 1, walk, NATIVE, random);
            twin.packAndUnpack(walk.type(), 1, walk, SWAPPED, random);
          }));
      String width = " of " + tier.vectorBits() + "-bit vectors";
      if (tier.vectorBits() > 0) {
        assertThat(twin.kernels)
            .contains("pack: shuffles" + width, "pack: blends" + width)
            .contains("pack: tiles" + width, "unpack: tiles" + width)
            .contains("pack: unrolled moves" + width, "unpack: unrolled moves" + width);
      }
      if (tier.vectorBits() >= 512) {
        assertThat(twin.kernels).contains("unpack: shuffles" + width);
      }
      if (tier == Tier.SCALAR) {
        assertThat(twin.kernels)
            .contains("pack: unrolled scalar moves", "unpack: scalar tiles")
            .contains("pack: shifts of words", "unpack: shifts of words")
            .contains("pack: scalar moves by length", "unpack: scalar moves by length")
            .noneMatch(name -> name.contains("vectors"));
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void copiesBetweenLayoutsAsTheWalkerDoes(Tier tier) {
    try (var memories = new Memories(folder)) {
      Twin twin = new Twin(memories);
      tier.run(() ->
          forEachSeed((walk, random) -> {
            RandomTypes types = new RandomTypes(random);
            Walk typed = random.nextBoolean() ? walk : types.rows();
            Walk plain = types.holding(typed.sizeBytes(), Primitive.BYTE);
            ByteOrder order = random.nextInt(3) == 0 ? NATIVE : SWAPPED;
            twin.copy(typed, order, plain, NATIVE, random);
            twin.copy(plain, NATIVE, typed, order, random);
            twin.copy(typed, NATIVE, typed, order, random);
          }));
    }
  }
}
