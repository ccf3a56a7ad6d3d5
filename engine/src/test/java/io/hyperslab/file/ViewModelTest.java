package io.hyperslab.file;

import static io.hyperslab.pack.Primitive.INT32;
import static org.assertj.core.api.Assertions.assertThat;

import io.hyperslab.comm.Ranks;
import io.hyperslab.hint.Hints;
import io.hyperslab.pack.Datatype;
import io.hyperslab.pack.Slab;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The same random views under every storage and grouping, against a byte array. */
class ViewModelTest {
  private static final int SEEDS = 25;

  /** One rank's view, as the ints of a tile that it owns, and what it writes. */
  private record Share(int displacement, long[] owned, int tileInts, int first, int[] values) {
    View view(Representation representation) {
      Datatype ints = Datatype.indexedBlock(1, owned, INT32);
      return new View(
          displacement, INT32, Datatype.resized(0, 4L * tileInts, ints), representation);
    }

    int offsetOf(int element) {
      int tile = element / owned.length;
      return displacement + 4 * (tile * tileInts + (int) owned[element % owned.length]);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "mapped, host",
    "positional, host",
    "aggregated, host",
    "aggregated, stripe",
    "aggregated, contiguous"
  })
  void randomViewsMatchTheModel(String storage, String grouping, @TempDir Path folder)
      throws Exception {
    for (int seed = 0; seed < SEEDS; seed++) {
      Hints hints =
          Hints.none()
              .with("storage", storage)
              .with("cb_grouping", grouping)
              .with("cb_buffer_size", 16384)
              .with("striping_unit", seed % 3 * 4096);
      check(seed, hints, folder.resolve("seed" + seed));
    }
  }

  private static void check(int seed, Hints hints, Path path) throws Exception {
    Random random = new Random(seed * 104729L);
    List<Share> shares = deal(random);
    Representation representation = Representation.values()[random.nextInt(2)];
    byte[] before = new byte[random.nextInt(40_000)];
    random.nextBytes(before);
    Files.write(path, before);
    Ranks.threads(shares.size())
        .run(world -> {
          Share share = shares.get(world.rank());
          try (ParallelFile file = ParallelFile.open(world, path, Access.WRITE, hints)) {
            file.setView(share.view(representation));
            transfer(file, true, share, share.values(), seed);
            world.barrier();
            int[] found = new int[share.values().length];
            transfer(file, false, share, found, seed + 1000);
            assertThat(found).as("seed %d", seed).isEqualTo(share.values());
            if (found.length > 0) {
              assertThat(file.view().offsetBytesOf(share.first()))
                  .isEqualTo(share.offsetOf(share.first()));
            }
          }
        });
    byte[] model = model(before, shares, representation.order());
    assertThat(Arrays.mismatch(Files.readAllBytes(path), model)).as("seed %d", seed).isEqualTo(-1);
  }

  /** Moves the values in three calls of random kinds, from random kinds of memory. */
  private static void transfer(
      ParallelFile file, boolean writing, Share share, int[] values, long seed) throws IOException {
    Random random = new Random(seed * 31);
    file.seek(share.first());
    for (int call = 0, from = 0; call < 3; call++) {
      double fraction = random.nextDouble();
      int count = call == 2 ? values.length - from : (int) (fraction * (values.length - from));
      Slab part = Slab.of(values).slice(4L * from, 4L * count);
      Position position = call == 2 ? Position.at(share.first() + from) : Position.OWN;
      try (Arena arena = Arena.ofConfined()) {
        Slab memory =
            switch (random.nextInt(3)) {
              case 0 -> Slab.of(new int[count]);
              case 1 -> Slab.of(arena.allocate(4L * count));
              default -> Datatype.vector(count, 1, 3, INT32).over(arena.allocate(12L * count));
            };
        Slab.copy(part, memory);
        assertThat(move(file, writing, random.nextInt(4), position, memory)).isEqualTo(count);
        Slab.copy(memory, part);
      }
      from += count;
    }
  }

  private static long move(ParallelFile file, boolean writing, int kind, Position at, Slab memory)
      throws IOException {
    return switch (kind) {
      case 0 -> writing ? file.write(at, memory) : file.read(at, memory);
      case 1 -> writing ? file.writeAll(at, memory) : file.readAll(at, memory);
      case 2 -> (writing ? file.startWrite(at, memory) : file.startRead(at, memory)).await();
      default -> (writing ? file.startWriteAll(at, memory) : file.startReadAll(at, memory)).await();
    };
  }

  private static List<Share> deal(Random random) {
    int size = 1 + random.nextInt(5);
    int longest = 1 << random.nextInt(11);
    List<LongStream.Builder> owners = new ArrayList<>();
    // The last owner is nobody: its ints are holes.
    IntStream.rangeClosed(0, size).forEach(_ -> owners.add(LongStream.builder()));
    int tileInts = 0;
    for (int block = random.nextInt(1, 14); block > 0; block--) {
      int end = tileInts + 1 + random.nextInt(longest);
      LongStream.range(tileInts, end).forEach(owners.get(random.nextInt(size + 1)));
      tileInts = end;
    }
    int displacement = random.nextInt(5000);
    List<Share> shares = new ArrayList<>();
    for (int rank = 0; rank < size; rank++) {
      long[] owned = owners.get(rank).build().toArray();
      int count = (int) (random.nextDouble() * 60_000 * owned.length / tileInts);
      int[] values = random.ints(count).toArray();
      shares.add(new Share(displacement, owned, tileInts, random.nextInt(50), values));
    }
    return shares;
  }

  private static byte[] model(byte[] before, List<Share> shares, ByteOrder order) {
    int sizeBytes = before.length;
    for (Share share : shares) {
      if (share.values().length > 0) {
        int last = share.first() + share.values().length - 1;
        sizeBytes = Math.max(sizeBytes, share.offsetOf(last) + 4);
      }
    }
    ByteBuffer file = ByteBuffer.wrap(Arrays.copyOf(before, sizeBytes)).order(order);
    for (Share share : shares) {
      for (int i = 0; i < share.values().length; i++) {
        file.putInt(share.offsetOf(share.first() + i), share.values()[i]);
      }
    }
    return file.array();
  }
}
