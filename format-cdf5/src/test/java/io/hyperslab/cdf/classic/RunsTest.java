package io.hyperslab.cdf.classic;

import static io.hyperslab.pack.Primitive.INT8;
import static org.assertj.core.api.Assertions.assertThat;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.FileOptions;
import io.hyperslab.cdf.Cdf;
import io.hyperslab.comm.Communicator;
import io.hyperslab.comm.Ranks;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Many regions joined into a few transfers, beside a {@link Model} that visits each element. */
class RunsTest {
  private static final int WIDTH = 2501;

  @TempDir Path folder;

  /** Runs that never overlap, with gaps, neighbours and empty regions among them, shuffled. */
  private static List<Region> disjoint(Random random) {
    var regions = new ArrayList<Region>();
    int sparseness = 1 + random.nextInt(400);
    for (int record = 0; record < Model.MAX_RECORDS; record++) {
      for (int x = random.nextInt(sparseness); x < WIDTH; x += random.nextInt(sparseness)) {
        int length = Math.min(random.nextInt(random.nextInt(40) == 0 ? 300 : 6), WIDTH - x);
        regions.add(Region.at(record, x).sized(1, length));
        x += length;
      }
    }
    Collections.shuffle(regions, random);
    return regions;
  }

  @ParameterizedTest
  @CsvSource({"INT8, 1, auto", "INT16, 2, aggregated", "INT32, 3, auto", "FLOAT64, 1, positional"})
  void joinedRegionsMoveWhatSingleElementsWould(Primitive type, int ranks, String storage)
      throws IOException {
    var schema = Schema.builder();
    Dimension time = schema.unlimited("time");
    schema.variable("before", INT8, time);
    Variable cells = schema.variable("cells", type, time, schema.dimension("x", WIDTH));
    schema.fillValue(cells, -1);
    FileOptions options = FileOptions.defaults().withHint("storage", storage);
    Path path = folder.resolve("runs.nc");
    Ranks.threads(ranks)
        .run(world -> {
          var random = new Random(ranks);
          var model = new Model();
          model.add(cells, -1);
          model.add(schema.build().variables().getFirst(), -127);
          try (ArrayFile file = ArrayFile.create(world, path, Cdf.V5, schema.build(), options)) {
            for (int round = 0; round < 6; round++) {
              writeAndRead(world, file, model, random);
            }
          }
        });
  }

  private static void writeAndRead(Communicator world, ArrayFile file, Model model, Random random)
      throws IOException {
    Model.Entry entry = model.entries.getFirst();
    List<Region> all = disjoint(random);
    for (int rank = 0; rank < world.size(); rank++) {
      model.write(entry, share(all, rank, world), values(share(all, rank, world)));
    }
    List<Region> mine = share(all, world.rank(), world);
    file.writeAll(entry.variable(), mine, Slab.of(values(mine)));
    model.requireHeldBy(file, "after " + all.size() + " regions");
    List<Region> others = share(disjoint(random), world.rank(), world);
    int[] expected = Model.read(entry, others);
    int[] found = new int[expected.length];
    file.readAll(entry.variable(), others, Slab.of(found));
    assertThat(found).isEqualTo(expected);
  }

  private static List<Region> share(List<Region> all, int rank, Communicator world) {
    return all.subList(all.size() * rank / world.size(), all.size() * (rank + 1) / world.size());
  }

  private static int[] values(List<Region> regions) {
    long count = regions.stream().mapToLong(Region::elementCount).sum();
    return new Random(count).ints(count, 0, 128).toArray();
  }
}
