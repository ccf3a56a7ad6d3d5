package io.hyperslab.cdf.classic;

import static io.hyperslab.pack.Primitive.FLOAT32;
import static io.hyperslab.pack.Primitive.FLOAT64;
import static io.hyperslab.pack.Primitive.INT16;
import static io.hyperslab.pack.Primitive.INT32;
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
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Random writes, reads, redefinitions and reopenings, beside a {@link Model} of the file. */
class RandomEditsTest {
  private static final List<Primitive> TYPES = List.of(INT8, INT16, INT32, FLOAT32, FLOAT64);
  private static final int SEEDS = 8;
  private static final int STEPS = 40;

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "V1, 1, auto, true",
    "V2, 1, positional, false",
    "V5, 3, auto, true",
    "V1, 2, aggregated, true",
    "V5, 2, auto, false"
  })
  void theFileAlwaysEqualsItsModel(Cdf format, int ranks, String storage, boolean fills)
      throws IOException {
    FileOptions hinted = FileOptions.defaults().writable().withHint("storage", storage);
    Ranks.threads(ranks)
        .run(world -> {
          for (int seed = 0; seed < SEEDS; seed++) {
            FileOptions roomy = seed % 2 == 0 ? hinted : hinted.withHint(Cdf.HEADER_ROOM, "0");
            var edits = new Edits(world, new Random(31L * seed + ranks), fills);
            edits.run(folder.resolve(seed + ".nc"), format, fills ? roomy : roomy.withoutFill());
          }
        });
  }

  /** Every rank draws the same numbers, and so knows what the others write. */
  private static final class Edits {
    private final Communicator world;
    private final Random random;
    private final boolean fills;
    private final Model model = new Model();
    private final List<Dimension> fixed = new ArrayList<>();
    private final Dimension time;
    private final Schema first;
    private int names;

    Edits(Communicator world, Random random, boolean fills) {
      this.world = world;
      this.random = random;
      this.fills = fills;
      var schema = Schema.builder();
      time = schema.unlimited("time");
      for (int length : new int[] {1, 3, 4, 7, 11}) {
        fixed.add(schema.dimension("d" + length, length));
      }
      addVariable(schema);
      first = schema.build();
    }

    void run(Path path, Cdf format, FileOptions options) throws IOException {
      ArrayFile file = ArrayFile.create(world, path, format, first, options);
      for (int step = 0; step < STEPS; step++) {
        int index = random.nextInt(model.entries.size());
        Model.Entry entry = model.entries.get(index);
        switch (random.nextInt(10)) {
          case 0, 1 -> file.define(addVariable(Schema.builder()).build());
          case 2 ->
              file.define(entry.variable(), Attribute.of("a", "x".repeat(random.nextInt(5000))));
          case 3 -> {
            String name = "renamed" + names++;
            file.rename(entry.variable(), name);
            model.entries.set(
                index, new Model.Entry(file.variable(name), entry.lengths(), entry.values()));
          }
          case 4 -> {
            file.close();
            file = ArrayFile.open(world, path, options);
          }
          case 5 -> read(file, entry);
          default -> write(file, entry);
        }
        model.requireHeldBy(file, path + ", step " + step);
        world.barrier();
      }
      file.close();
      try (ArrayFile closed = ArrayFile.open(path)) {
        model.requireHeldBy(closed, path + ", closed");
      }
    }

    private Schema.Builder addVariable(Schema.Builder schema) {
      var axes = new ArrayList<Dimension>(random.nextBoolean() ? List.of(time) : List.of());
      for (int left = random.nextInt(4); left > 0; left--) {
        axes.add(fixed.get(random.nextInt(fixed.size())));
      }
      Primitive type = TYPES.get(random.nextInt(TYPES.size()));
      Variable variable = schema.variable("v" + names++, type, axes.toArray(Dimension[]::new));
      int fill = -1 - random.nextInt(100);
      model.add(variable, fills ? fill : 0);
      return schema.fillValue(variable, fill);
    }

    private void write(ArrayFile file, Model.Entry entry) throws IOException {
      long[] lengths = entry.lengths().clone();
      if (entry.isRecord()) {
        lengths[0] = Math.min(Model.MAX_RECORDS, model.records + 2);
      }
      List<Region> regions = regions(lengths);
      int[] values =
          random.ints(regions.stream().mapToLong(Region::elementCount).sum(), 1, 128).toArray();
      model.write(entry, regions, values);
      boolean mine = random.nextInt(world.size()) == world.rank();
      file.writeAll(
          entry.variable(), mine ? regions : List.of(), Slab.of(mine ? values : new int[0]));
    }

    private void read(ArrayFile file, Model.Entry entry) throws IOException {
      List<Region> regions = regions(model.lengthsNow(entry));
      int[] expected = Model.read(entry, regions);
      int[] found = new int[expected.length];
      file.readAll(entry.variable(), regions, Slab.of(found));
      assertThat(found).as("%s of %s", regions, entry.variable()).isEqualTo(expected);
    }

    /** A few regions of any size, or a great many tiny ones; they may overlap or be empty. */
    private List<Region> regions(long[] lengths) {
      boolean many = random.nextInt(3) == 0;
      var regions = new ArrayList<Region>();
      for (int left = 1 + random.nextInt(many ? 400 : 3); left > 0; left--) {
        long[] start = new long[lengths.length];
        long[] counts = new long[lengths.length];
        long[] strides = new long[lengths.length];
        for (int axis = 0; axis < lengths.length; axis++) {
          start[axis] = random.nextLong(Math.max(1, lengths[axis]));
          strides[axis] = random.nextInt(4) == 0 ? 2 : 1;
          long most = Math.ceilDiv(lengths[axis] - start[axis], strides[axis]);
          long wanted = many ? 1 + random.nextInt(2) : 1 + random.nextInt(12);
          counts[axis] = random.nextInt(30) == 0 ? 0 : Math.min(most, wanted);
        }
        regions.add(Region.of(start, counts).strided(strides));
      }
      return regions;
    }
  }
}
