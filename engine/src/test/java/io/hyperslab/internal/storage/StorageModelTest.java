package io.hyperslab.internal.storage;

import static io.hyperslab.pack.Primitive.BYTE;
import static io.hyperslab.pack.Primitive.INT32;
import static org.assertj.core.api.Assertions.assertThat;

import io.hyperslab.comm.Ranks;
import io.hyperslab.hint.Hints;
import io.hyperslab.internal.linux.SystemCall;
import io.hyperslab.pack.Datatype;
import io.hyperslab.pack.Slab;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every route to the file, with limits shrunk until edges are routine, against a byte array. */
class StorageModelTest {
  private static final int SEEDS = 60;

  /** Blocks of ints at these ascending offsets, with these bytes in native order. */
  private record Part(long[] offsets, long[] lengths, byte[] data, boolean swap, int memoryKind) {
    Transfer over(Slab memory) {
      boolean big = swap == (ByteOrder.nativeOrder() == ByteOrder.LITTLE_ENDIAN);
      ByteOrder order = big ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN;
      MemorySegment segment = memory.contiguous().orElse(null);
      if (segment == null || data[0] < 0) {
        return Transfer.of(0, Datatype.hindexed(lengths, offsets, INT32), memory, order);
      }
      int[] places = places();
      int[] cells =
          IntStream.range(0, places.length / 4)
              .map(i -> places[swap ? 4 * i + 3 : 4 * i])
              .toArray();
      int[] slots = IntStream.range(0, cells.length).toArray();
      return new CellTransfer.Places(
              cells,
              Arrays.stream(cells).allMatch(at -> at % 4 == 0) ? 4 : 1,
              slots,
              0,
              cells.length)
          .transfer(0, segment, INT32, 4, order);
    }

    Slab newMemory() {
      return switch (memoryKind) {
        case 0 -> Slab.of(new byte[data.length]);
        case 3 -> Slab.of(new int[data.length / 4]);
        case 1 -> INT32.over(Arena.ofAuto().allocate(data.length));
        default -> Datatype.vector(data.length / 4, 1, 2, INT32).over(new int[data.length / 2]);
      };
    }

    /** Returns the place in the file of each byte of the data. */
    int[] places() {
      return IntStream.range(0, offsets.length)
          .flatMap(block ->
              IntStream.range(0, 4 * (int) lengths[block])
                  .map(i -> (int) offsets[block] + (swap ? i ^ 3 : i)))
          .toArray();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"mapped", "aggregated", "positional", "auto"})
  void randomTransfersMatchTheModel(String mode, @TempDir Path folder) throws Exception {
    for (int seed = 0; seed < SEEDS; seed++) {
      check(mode, seed, folder.resolve("seed" + seed));
    }
  }

  private static void check(String mode, int seed, Path path) throws Exception {
    SystemCall.linkAhead();
    Random random = new Random(seed * 7919L + mode.length());
    int size = 1 + random.nextInt(4);
    // With no hint about writers, ranks on a shared file system write their long runs themselves.
    boolean auto = mode.equals("auto");
    List<List<Part>> parts = deal(random, size, auto ? 11 : 0);
    byte[] before = new byte[random.nextBoolean() ? 0 : random.nextInt(60_000)];
    random.nextBytes(before);
    Files.write(path, before);
    byte[] model = model(before, parts);
    Hints hints =
        Hints.none()
            .with("storage", mode)
            .with("cb_buffer_size", 8192 << random.nextInt(3))
            .with("cb_nodes", auto ? 0 : random.nextInt(size + 1))
            .with("striping_unit", auto ? 0 : 4096L * random.nextInt(6));
    StorageLimits tuning = tiny(random);
    int kindIndex = auto ? random.nextInt(2, 4) : Math.max(0, random.nextInt(7) - 3);
    FileSystemKind kind = FileSystemKind.values()[kindIndex];
    boolean collective = random.nextInt(4) > 0;
    Ranks.threads(size)
        .run(world -> {
          List<Part> own = parts.get(world.rank());
          List<Transfer> writes = own.stream().map(p -> p.over(filled(p))).toList();
          List<Slab> found = own.stream().map(Part::newMemory).toList();
          List<Transfer> reads =
              IntStream.range(0, own.size()).mapToObj(i -> own.get(i).over(found.get(i))).toList();
          Storage storage = Storage.open(world, path, path, true, hints, tuning, kind);
          try (storage) {
            if (collective) {
              storage.writeAll(new ArrayList<>(writes));
              storage.readAll(new ArrayList<>(reads));
            } else {
              storage.write(new ArrayList<>(writes));
              world.barrier();
              storage.read(new ArrayList<>(reads));
            }
          }
          assertThat(storage.offHeapBytes()).isZero();
          for (int i = 0; i < own.size(); i++) {
            requireRead(seed, own.get(i), found.get(i), model);
          }
        });
    assertThat(Arrays.mismatch(Files.readAllBytes(path), model)).as("seed %d", seed).isEqualTo(-1);
  }

  private static StorageLimits tiny(Random random) {
    int system = random.nextInt(4);
    return new StorageLimits(
        4096 << random.nextInt(3),
        16384 << random.nextInt(4),
        512 << random.nextInt(4),
        64 << random.nextInt(6),
        64 << random.nextInt(7),
        random.nextInt(6),
        system > 1 && StorageLimits.defaults().nativeCalls(),
        system == 0 || StorageLimits.defaults().portable());
  }

  /** Deals a row of blocks to ranks. A rank's parts may overlap each other. */
  private static List<List<Part>> deal(Random random, int size, int leastLog) {
    List<List<long[]>> blocks = new ArrayList<>();
    IntStream.range(0, size).forEach(_ -> blocks.add(new ArrayList<>()));
    int longest = 1 << (leastLog + random.nextInt(leastLog == 0 ? 12 : 3));
    boolean regular = random.nextBoolean();
    int holes = random.nextInt(3);
    int busy = 1 + random.nextInt(size);
    for (long at = random.nextInt(9000), i = 0; at < 70_000 && i < 3000; i++) {
      long ints = regular ? longest : 1 + random.nextInt(longest);
      blocks.get(regular ? (int) (i % busy) : random.nextInt(busy)).add(new long[] {at, ints});
      at += 4 * ints + (regular ? holes : random.nextInt(10) < holes ? random.nextInt(300) : 0);
      at += holes == 2 && random.nextInt(200) == 0 ? 30_000 : 0;
    }
    Collections.shuffle(blocks, random);
    return blocks.stream().map(own -> split(random, own)).toList();
  }

  private static List<Part> split(Random random, List<long[]> own) {
    List<Part> parts = new ArrayList<>();
    for (int from = 0; from < own.size(); ) {
      int to = random.nextBoolean() ? own.size() : random.nextInt(from, own.size()) + 1;
      int overlap = random.nextInt(4) == 0 ? random.nextInt(from + 1) : 0;
      List<long[]> some = new ArrayList<>(own.subList(from - overlap, to));
      some.sort(Comparator.comparingLong(block -> block[0]));
      long[] lengths = some.stream().mapToLong(block -> block[1]).toArray();
      byte[] data = new byte[4 * (int) Arrays.stream(lengths).sum()];
      random.nextBytes(data);
      long[] offsets = some.stream().mapToLong(block -> block[0]).toArray();
      parts.add(new Part(offsets, lengths, data, random.nextBoolean(), random.nextInt(4)));
      from = to;
    }
    Collections.shuffle(parts, random);
    return parts;
  }

  private static byte[] model(byte[] before, List<List<Part>> parts) {
    byte[] file = before.clone();
    for (Part part : parts.stream().flatMap(List::stream).toList()) {
      int[] places = part.places();
      int end = Arrays.stream(places).max().orElseThrow() + 1;
      file = Arrays.copyOf(file, Math.max(file.length, end));
      for (int i = 0; i < places.length; i++) {
        file[places[i]] = part.data()[i];
      }
    }
    return file;
  }

  private static Slab filled(Part part) {
    Slab memory = part.newMemory();
    Slab.copy(BYTE.over(part.data()), memory);
    return memory;
  }

  private static void requireRead(int seed, Part part, Slab memory, byte[] model) {
    byte[] found = new byte[part.data().length];
    memory.pack(MemorySegment.ofArray(found), 0, ByteOrder.nativeOrder());
    int[] places = part.places();
    byte[] expected = new byte[places.length];
    for (int i = 0; i < places.length; i++) {
      expected[i] = model[places[i]];
    }
    assertThat(Arrays.mismatch(found, expected)).as("read, seed %d", seed).isEqualTo(-1);
  }
}
