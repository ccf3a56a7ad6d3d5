package io.hyperslab.pack;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Compares the tests for shared bytes with lists of every byte's place. */
class OverlapTest {
  private static final int MEMORY_BYTES = 1 << 16;

  private final List<MemorySegment> memories =
      List.of(
          MemorySegment.ofArray(new byte[MEMORY_BYTES]),
          MemorySegment.ofArray(new long[MEMORY_BYTES / Long.BYTES]),
          Arena.ofAuto().allocate(MEMORY_BYTES));

  /** A slab, with the places of its bytes as if the memories lay end to end. */
  private record Placed(Slab slab, List<Integer> places) {}

  @Test
  void randomLayoutsOverlapJustWhenTheyShareAByte() {
    int[] outcomes = new int[3];
    for (int seed = 0; seed < 3000; seed++) {
      Random random = new Random(new SplittableRandom(seed).nextLong());
      Walk common = small(random);
      Placed first = placed(random, common);
      Placed second = placed(random, common);
      var bytes = new HashSet<>(first.places);
      boolean overlap = second.places.stream().anyMatch(bytes::contains);
      boolean same = first.places.equals(second.places);
      String what = "seed " + seed;
      assertThat(first.slab.overlaps(second.slab)).as(what).isEqualTo(overlap);
      assertThat(second.slab.overlaps(first.slab)).as(what).isEqualTo(overlap);
      assertThat(first.slab.coincidesWith(second.slab)).as(what).isEqualTo(same);
      assertThat(first.slab.overlapsItself())
          .as(what)
          .isEqualTo(bytes.size() < first.places.size());
      outcomes[same ? 0 : overlap ? 1 : 2]++;
    }
    assertThat(Arrays.stream(outcomes)).allMatch(count -> count > 20);
  }

  @Test
  void facesOfAGridOverlapJustWhenTheirRegionsDo() {
    Random random = new Random(1);
    Shape shape = Shape.of(5, 6, 7);
    float[] grid = new float[5 * 6 * 7];
    for (int trial = 0; trial < 2000; trial++) {
      Region first = region(random, shape);
      Region second = region(random, shape);
      boolean meet =
          IntStream.range(0, 3)
              .allMatch(axis ->
                  first.start(axis) < second.start(axis) + second.count(axis)
                      && second.start(axis) < first.start(axis) + first.count(axis));
      Slab one = Datatype.subarray(Primitive.FLOAT32, shape, first).over(grid);
      Slab other = Datatype.subarray(Primitive.FLOAT32, shape, second).over(grid);
      assertThat(one.overlaps(other)).as("%s, %s", first, second).isEqualTo(meet);
    }
  }

  private static Region region(Random random, Shape shape) {
    long[] start = Arrays.stream(shape.lengths()).map(random::nextLong).toArray();
    long[] counts = new long[start.length];
    Arrays.setAll(counts, axis -> 1 + random.nextLong(shape.length(axis) - start[axis]));
    return Region.of(start, counts);
  }

  private static Walk small(Random random) {
    while (true) {
      Walk walk = new RandomTypes(random).next();
      if (walk.sizeBytes() > 0 && walk.sizeBytes() < 2000 && walk.spanBytes() < MEMORY_BYTES / 2) {
        return walk;
      }
    }
  }

  private Placed placed(Random random, Walk common) {
    if (random.nextInt(4) == 0) {
      Placed head = placed(random, common);
      Placed tail = placed(random, common);
      var places = new ArrayList<>(head.places);
      places.addAll(tail.places);
      return new Placed(Slab.concat(head.slab, tail.slab), places);
    }
    Walk walk = random.nextInt(4) == 0 ? small(random) : common;
    int which = random.nextInt(4) == 0 ? random.nextInt(memories.size()) : 0;
    int offset = random.nextBoolean() ? 0 : random.nextInt(1 << random.nextInt(10));
    MemorySegment memory = memories.get(which).asSlice(offset);
    Slab slab =
        walk.type()
            .over(random.nextInt(4) == 0 ? memory.asReadOnly() : memory, -walk.lowBytes(), 1);
    List<Integer> places =
        Arrays.stream(walk.places(false))
            .mapToObj(at -> which * MEMORY_BYTES + offset + at)
            .toList();
    if (random.nextInt(3) > 0) {
      return new Placed(slab, places);
    }
    int from = random.nextInt(places.size());
    int length = 1 + random.nextInt(places.size() - from);
    return new Placed(slab.slice(from, length), places.subList(from, from + length));
  }
}
