package io.hyperslab.pack;

import static io.hyperslab.pack.Primitive.BYTE;
import static io.hyperslab.pack.Primitive.FLOAT32;
import static io.hyperslab.pack.Primitive.FLOAT64;
import static io.hyperslab.pack.Primitive.INT32;
import static io.hyperslab.pack.Twin.NATIVE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;

import io.hyperslab.pack.kernel.KernelTiers;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Which kernel a layout gets, and when. */
class KernelRulesTest {
  @TempDir Path folder;

  private static List<String> namesAfterEachPack() {
    List<String> names = new ArrayList<>();
    Tier.WARMING.run(() -> {
      Slab slab = Datatype.vector(20, 1, 9, FLOAT64).over(new double[172]);
      MemorySegment packed = MemorySegment.ofArray(new double[20]);
      for (int i = 0; i < 40; i++) {
        slab.pack(packed, 0, NATIVE);
        names.add(slab.packKernel(packed));
      }
    });
    return names;
  }

  @Test
  void aKernelTakesOverAtTheSameCallInEveryRun() {
    List<String> names = namesAfterEachPack();
    assertThat(names.stream().distinct())
        .containsExactly(
            "bulk copies until hot",
            "bulk copies, soon unrolled scalar moves",
            "unrolled scalar moves");
    assertThat(namesAfterEachPack()).isEqualTo(names);
  }

  @ParameterizedTest
  @CsvSource({
    "'mixed mode, sharing', true",
    "'mixed mode, emulated-client, sharing', false",
    "'interpreted mode, sharing', false"
  })
  void kernelsNeedTheOptimizingCompiler(String info, boolean kernels) {
    String real = System.setProperty("java.vm.info", info);
    try {
      assertThat(KernelTiers.standard().hotNanos() != KernelTiers.NEVER).isEqualTo(kernels);
    } finally {
      System.setProperty("java.vm.info", real);
    }
  }

  @Test
  void vectorsNeverTouchAMapping() {
    try (var memories = new Memories(folder);
        Arena arena = Arena.ofConfined()) {
      MemorySegment plain = arena.allocate(4096);
      MemorySegment mapped = memories.mapped(4096);
      Tier.VECTOR_512.run(() -> {
        Datatype type = Datatype.vector(100, 1, 2, FLOAT32);
        for (MemorySegment packed : List.of(arena.allocate(400), mapped)) {
          Slab slab = type.over(plain, 0, 1);
          slab.pack(packed, 0, NATIVE);
          slab.unpack(packed, 0, NATIVE);
          assertThat(List.of(slab.packKernel(packed), slab.unpackKernel(packed)))
              .allMatch(name -> name.contains("vectors") != packed.isMapped());
        }
      });
    }
  }

  @Test
  void shiftsNeverTouchAMapping() {
    try (var memories = new Memories(folder)) {
      MemorySegment packed = MemorySegment.ofArray(new int[100]);
      for (MemorySegment memory : List.of(Arena.ofAuto().allocate(4096), memories.mapped(4096))) {
        Tier.SCALAR.run(() -> {
          Slab slab = Datatype.vector(100, 1, 2, INT32).over(memory, 0, 1);
          slab.pack(packed, 0, NATIVE);
          assertThat(slab.packKernel(packed))
              .isEqualTo(memory.isMapped() ? "unrolled scalar moves" : "shifts of words");
        });
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void aListIsCopiedWhereTheMemoryBeginsAfterItsFirstItems(Tier tier) {
    long[] places = LongStream.range(0, 40).map(i -> 3 * i + i * i / 9).toArray();
    int skipped = (int) places[10];
    int[] tail = IntStream.rangeClosed(skipped, (int) places[39]).toArray();
    Arena arena = Arena.ofAuto();
    MemorySegment wire = arena.allocate(120, 4);
    tier.run(() ->
        Datatype.indexedBlock(1, places, INT32)
            .partOver(arena.allocateFrom(JAVA_INT, tail), -4L * skipped, 40, 120)
            .pack(wire, 0, NATIVE));
    int[] packed = wire.toArray(JAVA_INT);
    assertThat(packed).isEqualTo(LongStream.of(places).skip(10).mapToInt(i -> (int) i).toArray());
  }

  /** Random types are too small for diagonals. These wrap, and leave rows and columns over. */
  @ParameterizedTest
  @EnumSource
  void largeMatricesAreTransposedAsTheWalkerDoes(Tier tier) {
    try (var memories = new Memories(folder)) {
      Twin twin = new Twin(memories);
      Random random = new Random(tier.name().hashCode());
      tier.run(() -> {
        for (Primitive cell : List.of(BYTE, FLOAT32, FLOAT64)) {
          int columns = random.nextInt(128, 150);
          long rowBytes = (columns + random.nextInt(3)) * cell.sizeBytes();
          long strideBytes = random.nextBoolean() ? rowBytes : -rowBytes;
          Walk column = Walk.of(cell).hvector(random.nextInt(264, 280), 1, strideBytes);
          Walk matrix = column.resized(0, cell.sizeBytes()).times(columns);
          twin.packAndUnpack(matrix.type(), 1, matrix, NATIVE, random);
        }
      });
    }
  }
}
