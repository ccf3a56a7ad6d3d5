package io.hyperslab.tests.file;

import static io.hyperslab.pack.Primitive.INT32;
import static org.assertj.core.api.Assertions.assertThat;

import io.hyperslab.comm.Ranks;
import io.hyperslab.file.Access;
import io.hyperslab.file.ParallelFile;
import io.hyperslab.file.Position;
import io.hyperslab.file.View;
import io.hyperslab.hint.Hints;
import io.hyperslab.pack.Datatype;
import io.hyperslab.pack.Slab;
import io.hyperslab.tests.support.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Random views give the file that MPICH's MPI-IO gives, and read that file correctly. */
@Tag("reference")
class MpiIoTest {
  private static final int SAMPLES = 6;

  private record Share(
      int displacement, int tileInts, int first, int count, long[] starts, long[] lengths) {
    View view() {
      Datatype owned = Datatype.indexed(lengths, starts, INT32);
      return View.of(displacement, INT32, Datatype.resized(0, 4L * tileInts, owned));
    }

    int[] values(int rank) {
      return IntStream.range(0, count).map(i -> 1000003 * (rank + 1) + i).toArray();
    }

    String line() {
      var line = new StringBuilder();
      for (int number : new int[] {displacement, tileInts, first, count, starts.length}) {
        line.append(number).append(' ');
      }
      for (int i = 0; i < starts.length; i++) {
        line.append(starts[i]).append(' ').append(lengths[i]).append(' ');
      }
      return line.toString();
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void filesAreEqual(int ranks, @TempDir Path folder) throws IOException {
    Random random = new Random(ranks);
    List<List<Share>> samples = new ArrayList<>();
    List<Path> arguments = new ArrayList<>();
    byte[] before = new byte[4 << 20];
    random.nextBytes(before);
    for (int i = 0; i < SAMPLES; i++) {
      samples.add(deal(random, ranks, i));
      // MPICH leaves the holes of a new file undefined.
      arguments.add(Files.write(folder.resolve(i + ".mpi"), before));
      List<String> lines = samples.get(i).stream().map(Share::line).toList();
      arguments.add(Files.write(folder.resolve(i + ".txt"), lines));
    }
    Tools.peer("mpich", ranks, "views", arguments);
    for (int i = 0; i < SAMPLES; i++) {
      for (String storage : List.of("mapped", "aggregated")) {
        Path ours = Files.write(folder.resolve(storage), before);
        Path theirs = folder.resolve(i + ".mpi");
        writeOursAndReadTheirs(samples.get(i), ours, theirs, Hints.none().with("storage", storage));
        assertThat(Files.mismatch(ours, theirs)).as("sample %d, %s", i, storage).isEqualTo(-1);
      }
    }
  }

  private static void writeOursAndReadTheirs(
      List<Share> shares, Path ours, Path theirs, Hints hints) throws IOException {
    Ranks.threads(shares.size())
        .run(world -> {
          Share share = shares.get(world.rank());
          int[] values = share.values(world.rank());
          int[] found = new int[values.length];
          try (ParallelFile target = ParallelFile.open(world, ours, Access.WRITE, hints);
              ParallelFile source = ParallelFile.open(world, theirs, Access.READ, hints)) {
            target.setView(share.view());
            target.writeAll(Position.at(share.first()), Slab.of(values));
            source.setView(share.view());
            source.readAll(Position.at(share.first()), Slab.of(found));
          }
          assertThat(Arrays.mismatch(found, values)).isEqualTo(-1);
        });
  }

  private static List<Share> deal(Random random, int ranks, int sample) {
    int blocks = 1 + random.nextInt(4);
    long[][] starts = new long[ranks][blocks];
    long[][] lengths = new long[ranks][blocks];
    int tileInts = 0;
    for (int i = 0; i < blocks * ranks; i++) {
      starts[i % ranks][i / ranks] = tileInts;
      lengths[i % ranks][i / ranks] = 1 + random.nextInt(4 << 2 * sample);
      tileInts += (int) lengths[i % ranks][i / ranks] + random.nextInt(2) * random.nextInt(9);
    }
    int displacement = random.nextInt(5000);
    List<Share> shares = new ArrayList<>();
    for (int rank = 0; rank < ranks; rank++) {
      long most = 800_000 * Arrays.stream(lengths[rank]).sum() / tileInts;
      int count = rank == sample ? 0 : random.nextInt((int) most);
      int first = random.nextInt(20);
      shares.add(new Share(displacement, tileInts, first, count, starts[rank], lengths[rank]));
    }
    return shares;
  }
}
