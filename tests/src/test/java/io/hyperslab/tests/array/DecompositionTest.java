package io.hyperslab.tests.array;

import static io.hyperslab.pack.Primitive.FLOAT32;
import static io.hyperslab.pack.Primitive.FLOAT64;
import static io.hyperslab.pack.Primitive.INT16;
import static io.hyperslab.pack.Primitive.INT32;
import static io.hyperslab.pack.Primitive.INT64;
import static io.hyperslab.pack.Primitive.INT8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hyperslab.RangeException;
import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.Batch;
import io.hyperslab.array.Decomposition;
import io.hyperslab.array.FileOptions;
import io.hyperslab.cdf.Cdf;
import io.hyperslab.comm.Communicator;
import io.hyperslab.comm.Ranks;
import io.hyperslab.h5.Hdf5;
import io.hyperslab.h5.NetCdf4;
import io.hyperslab.pack.Datatype;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Encoding;
import io.hyperslab.schema.Format;
import io.hyperslab.schema.Numbers;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Variable;
import io.hyperslab.tests.support.EachFormat;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Decompositions and lists of regions, beside a model that visits one cell at a time. */
class DecompositionTest {
  private static final int SEEDS = 25;
  private static final int RECORDS = 3;
  private static final int FILL = -7;
  private static final int UNTOUCHED = 99;
  private static final List<Primitive> TYPES = List.of(INT8, INT16, INT32, INT64, FLOAT32, FLOAT64);

  @TempDir Path folder;

  /** A decomposition, the regions that it was made of if any, and the cell of each of its slots. */
  private record Share(Decomposition cells, List<Region> regions, int[] indices) {}

  @ParameterizedTest
  @ValueSource(strings = {"mapped", "aggregated", "positional"})
  void randomSharesMoveWhatSingleCellsWould(String storage) throws IOException {
    for (int seed = 0; seed < SEEDS; seed++) {
      long mixed = seed * 31L + storage.length();
      Format format = List.of(Cdf.V5, NetCdf4.FORMAT, Hdf5.FORMAT).get(seed % 3);
      FileOptions options =
          FileOptions.defaults().withHint("storage", storage).withHint("cb_buffer_size", "8192");
      Path path = folder.resolve("seed" + mixed);
      Ranks.threads(1 + seed / 3 % 3).run(world -> job(world, path, format, options, mixed));
    }
  }

  /** Every rank draws the same numbers, and so knows what all write. */
  private static void job(
      Communicator world, Path path, Format format, FileOptions options, long seed)
      throws IOException {
    var random = new Random(seed);
    Shape shape =
        Shape.of(random.longs(1 + random.nextInt(3), 1, random.nextBoolean() ? 8 : 24).toArray());
    int size = (int) shape.elementCount();
    List<Variable> variables = new ArrayList<>();
    Schema schema = schema(shape, random, variables);
    List<Share> shares = deal(shape, world.size(), random);
    var model = new HashMap<Variable, int[]>();
    try (ArrayFile file = ArrayFile.create(world, path, format, schema, options)) {
      Batch batch = file.batch();
      for (Variable variable : variables) {
        boolean hasRecords = variable.rank() > shape.rank();
        int[] expected = new int[hasRecords ? RECORDS * size : size];
        Arrays.fill(expected, FILL);
        model.put(variable, expected);
        for (int record : hasRecords ? new int[] {2, 0, 2} : new int[] {0}) {
          for (int rank = 0; rank < world.size(); rank++) {
            Share share = shares.get(rank);
            int[] values = random.ints(share.indices.length, 0, 90).toArray();
            for (int slot = 0; slot < values.length; slot++) {
              if (share.indices[slot] == Decomposition.HOLE) {
                values[slot] = Integer.MAX_VALUE;
              } else {
                expected[record * size + share.indices[slot]] = values[slot];
              }
            }
            Slab memory = memory(variable, values, random);
            boolean asList = random.nextBoolean() && !share.regions.isEmpty();
            if (rank != world.rank()) {
              continue;
            }
            if (hasRecords) {
              batch.write(variable, record, share.cells, memory);
            } else if (asList) {
              batch.write(variable, share.regions, memory);
            } else {
              batch.write(variable, share.cells, memory);
            }
          }
        }
        if (random.nextBoolean()) {
          batch.completeAll();
        }
      }
      batch.completeAll();
      check(file, shape, model, variables, new Random(seed + world.rank()));
    }
    try (ArrayFile file = ArrayFile.open(world, path, options)) {
      check(file, shape, model, variables, new Random(~seed + world.rank()));
    }
  }

  private static Schema schema(Shape shape, Random random, List<Variable> variables) {
    var schema = Schema.builder();
    var axes = new ArrayList<>(List.of(schema.unlimited("time")));
    for (int axis = 0; axis < shape.rank(); axis++) {
      axes.add(schema.dimension("d" + axis, shape.length(axis)));
    }
    for (int i = 0; i < 5; i++) {
      List<Dimension> own = axes.subList(i == 0 ? 0 : random.nextInt(2), axes.size());
      Encoding encoding = Encoding.defaults();
      if (random.nextInt(3) > 0) {
        encoding =
            encoding
                .withChunk(Shape.of(random.longs(own.size(), 2, 12).toArray()))
                .withDeflate(random.nextInt(2));
      }
      variables.add(
          schema.variable(
              "v" + i,
              TYPES.get(random.nextInt(TYPES.size())),
              encoding,
              own.toArray(Dimension[]::new)));
      schema.fillValue(variables.getLast(), FILL);
    }
    return schema.build();
  }

  /**
   * Gives the ranks cells that no two share: as indices with holes and repeats, regions or blocks.
   */
  private static List<Share> deal(Shape shape, int ranks, Random random) {
    int kind = random.nextInt(3);
    int[] owners = random.ints(shape.elementCount(), 0, ranks + 1).toArray();
    long[] grid = new long[shape.rank()];
    Arrays.fill(grid, 1);
    grid[random.nextInt(grid.length)] = ranks;
    var shares = new ArrayList<Share>();
    for (int rank = 0; rank < ranks; rank++) {
      Region block = shape.block(Shape.of(grid), rank);
      if (kind == 0) {
        shares.add(
            new Share(
                Decomposition.block(shape, Shape.of(grid), rank),
                List.of(),
                indices(shape, List.of(block))));
      } else if (kind == 1) {
        var regions = new ArrayList<Region>();
        for (int i = block.isEmpty() ? 0 : random.nextInt(30); i > 0; i--) {
          regions.add(within(block, random));
        }
        shares.add(new Share(Decomposition.of(shape, regions), regions, indices(shape, regions)));
      } else {
        var indices = new ArrayList<Integer>();
        for (int cell = 0; cell < owners.length; cell++) {
          for (int copies = owners[cell] != rank ? 0 : random.nextInt(20) == 0 ? 2 : 1;
              copies > 0;
              copies--) {
            indices.add(cell);
          }
        }
        indices.addAll(Collections.nCopies(random.nextInt(4), Decomposition.HOLE));
        Collections.shuffle(indices, random);
        int[] flat = indices.stream().mapToInt(index -> index).toArray();
        shares.add(new Share(Decomposition.of(shape, flat), List.of(), flat));
      }
    }
    return shares;
  }

  private static Region within(Region block, Random random) {
    long[][] axes = new long[3][block.rank()];
    for (int axis = 0; axis < block.rank(); axis++) {
      long skipped = random.nextLong(block.count(axis));
      axes[0][axis] = block.start(axis) + skipped;
      axes[2][axis] = 1 + random.nextInt(2);
      axes[1][axis] = random.nextLong(Math.ceilDiv(block.count(axis) - skipped, axes[2][axis]) + 1);
    }
    return Region.of(axes[0], axes[1]).strided(axes[2]);
  }

  private static int[] indices(Shape shape, List<Region> regions) {
    IntStream.Builder all = IntStream.builder();
    for (Region region : regions) {
      for (long element = 0; element < region.elementCount(); element++) {
        long index = 0;
        long after = region.elementCount();
        for (int axis = 0; axis < shape.rank(); axis++) {
          after /= region.count(axis);
          index =
              index * shape.length(axis)
                  + region.start(axis)
                  + element / after % region.count(axis) * region.stride(axis);
        }
        all.add((int) index);
      }
    }
    return all.build().toArray();
  }

  /** Returns values in the variable's own type or another: on the heap, off it, or with gaps. */
  private static Slab memory(Variable variable, int[] values, Random random) {
    Primitive type =
        random.nextBoolean()
            ? variable.type().primitive().orElseThrow()
            : random.nextBoolean() ? INT32 : FLOAT64;
    int n = values.length;
    Slab memory =
        switch (random.nextInt(4)) {
          case 0 -> type.over(Arena.ofAuto().allocate(n * type.sizeBytes()));
          case 1 -> Datatype.vector(n, 1, 2, type).over(new long[2 * n]);
          case 2 -> type.over(MemorySegment.ofArray(new byte[8 * n + 1]), 1, n);
          default ->
              type.over(
                  switch (type) {
                    case FLOAT32 -> MemorySegment.ofArray(new float[n + 1]);
                    case FLOAT64 -> MemorySegment.ofArray(new double[n + 1]);
                    case INT32 -> MemorySegment.ofArray(new int[n + 1]);
                    default -> MemorySegment.ofArray(new long[n + 1]);
                  },
                  type.sizeBytes(),
                  n);
        };
    // A hole keeps its value, out of range as that is, wherever the memory can hold it.
    int most = type.sizeBytes() < 4 || type == FLOAT32 ? UNTOUCHED : Integer.MAX_VALUE;
    try {
      MemorySegment bits =
          Numbers.of(Slab.of(Arrays.stream(values).map(value -> Math.min(value, most)).toArray()))
              .as(type)
              .bits();
      memory.unpack(bits, 0, ByteOrder.nativeOrder());
    } catch (RangeException e) {
      throw new AssertionError(e);
    }
    return memory;
  }

  private static void check(
      ArrayFile file,
      Shape shape,
      Map<Variable, int[]> model,
      List<Variable> variables,
      Random random)
      throws IOException {
    Share share = deal(shape, 1, random).getFirst();
    for (Variable variable : variables) {
      int[] whole = model.get(variable);
      assertThat(file.readInts(variable)).as("%s of %s", variable, file).isEqualTo(whole);
      int[] before = new int[share.indices.length];
      Arrays.fill(before, UNTOUCHED);
      Slab memory = memory(variable, before, random);
      int record = variable.rank() > shape.rank() ? random.nextInt(RECORDS) : 0;
      if (variable.rank() > shape.rank()) {
        file.readAll(variable, record, share.cells, memory);
      } else {
        file.readAll(variable, share.cells, memory);
      }
      long[] expected =
          Arrays.stream(share.indices)
              .mapToLong(cell ->
                  cell < 0 ? UNTOUCHED : whole[(int) (record * shape.elementCount()) + cell])
              .toArray();
      long[] found = expected.length == 0 ? expected : Numbers.of(memory).toLongs();
      assertThat(found).as("cells of %s of %s", variable, file).isEqualTo(expected);
    }
  }

  @EachFormat
  void cellsOnEitherSideOfAGibibyteKeepTheirPlaces(Format format) throws IOException {
    var schema = Schema.builder();
    long length = 3L << 28;
    Variable wide = schema.variable("wide", INT32, schema.dimension("x", length));
    long[] indices = {length - 1, 0, 1L << 28, (1L << 28) - 1, (1L << 29) + 5};
    try (ArrayFile file =
        ArrayFile.create(
            folder.resolve("wide"), format, schema.build(), FileOptions.defaults().withoutFill())) {
      file.write(
          wide, Decomposition.of(Shape.of(length), indices), Slab.of(new int[] {1, 2, 3, 4, 5}));
      for (int i = 0; i < indices.length; i++) {
        assertThat(file.readLong(wide, indices[i])).isEqualTo(i + 1);
      }
    }
  }

  @Test
  void aListThatHasChangedIsNotTakenForItsFormerSelf() throws IOException {
    var schema = Schema.builder();
    Variable row = schema.variable("row", INT32, schema.dimension("x", 4));
    var regions = new ArrayList<>(List.of(Region.at(0).sized(1), Region.at(1).sized(1)));
    try (ArrayFile file =
        ArrayFile.create(folder.resolve("row"), Cdf.V5, schema.fillValue(row, 0).build())) {
      file.write(row, regions, Slab.of(new int[] {1, 2}));
      regions.set(1, Region.at(3).sized(1));
      file.write(row, regions, Slab.of(new int[] {3, 4}));
      assertThat(file.readInts(row)).containsExactly(3, 2, 0, 4);
    }
  }

  @Test
  void everyCallTakesPlainArrays() throws IOException {
    var schema = Schema.builder();
    Variable row = schema.variable("row", INT8, schema.dimension("x", 8));
    try (ArrayFile file = ArrayFile.create(folder.resolve("row"), Cdf.V5, schema.build())) {
      Batch batch = file.batch();
      file.writeAll(row, one(0), new byte[] {1});
      file.writeAll(row, one(1), new double[] {2});
      file.writeAll(row, one(2), new long[][] {{3}});
      batch.write(row, one(3), new short[] {4});
      batch.write(row, one(4), new int[] {5});
      batch.write(row, one(5), new float[] {6});
      batch.write(row, one(6), new long[] {7});
      batch.write(row, one(7), new double[][] {{8}});
      int[] all = new int[8];
      batch.read(row, Shape.of(8).whole(), all);
      batch.complete();
      assertThat(all).containsExactly(1, 2, 3, 4, 5, 6, 7, 8);
      float[] floats = new float[1];
      short[] shorts = new short[1];
      file.read(row, one(5), floats);
      file.readAll(row, one(6), shorts);
      assertThat(floats[0] + shorts[0]).isEqualTo(13);
    }
  }

  private static Region one(long index) {
    return Region.at(index).sized(1);
  }

  @Test
  void misuseIsNamed() throws IOException {
    Shape shape = Shape.of(2, 3);
    assertThatThrownBy(() -> Decomposition.of(shape, new int[] {0, 6}))
        .isInstanceOf(IndexOutOfBoundsException.class)
        .hasMessageContaining("index 1 of the decomposition is 6");
    assertThatThrownBy(() -> Decomposition.of(shape, new long[] {-2}))
        .isInstanceOf(IndexOutOfBoundsException.class);
    assertThatThrownBy(() -> Decomposition.of(shape, List.of(Region.at(1, 2).sized(1, 2))))
        .isInstanceOf(IndexOutOfBoundsException.class);
    var schema = Schema.builder();
    Dimension y = schema.dimension("y", 2);
    Dimension x = schema.dimension("x", 3);
    Variable series = schema.variable("series", INT8, schema.unlimited("time"), y, x);
    Variable turned = schema.variable("turned", INT8, x, y);
    Decomposition cells = Decomposition.of(shape, new int[] {5, 0});
    Slab two = Slab.of(new int[] {1, 2});
    try (ArrayFile file = ArrayFile.create(folder.resolve("a.nc"), Cdf.V5, schema.build())) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> file.write(turned, cells, two))
          .withMessageContaining("shape [2, 3] is not that of");
      assertThatIllegalArgumentException()
          .isThrownBy(() -> file.write(series, cells, two))
          .withMessageContaining("give its index");
      assertThatIllegalArgumentException()
          .isThrownBy(() -> file.write(series, 0, cells, Slab.of(new int[3])))
          .withMessageContaining("covers 2 elements");
      assertThatThrownBy(() -> file.write(series, -1, cells, two))
          .hasMessageContaining("cannot have a record -1");
      assertThatThrownBy(() -> file.read(series, 0, cells, two))
          .isInstanceOf(IndexOutOfBoundsException.class);
      assertThatThrownBy(() -> file.write(series, 0, cells, Slab.of(new int[] {1, 300})))
          .isInstanceOf(RangeException.class)
          .hasMessageContaining("element 1 is 300");
      assertThat(file.recordCount()).isZero();
      file.commit();
    }
  }
}
