package io.hyperslab.tests.commit;

import static io.hyperslab.pack.Primitive.INT32;
import static org.assertj.core.api.Assertions.assertThat;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.FileOptions;
import io.hyperslab.comm.Ranks;
import io.hyperslab.h5.Hdf5;
import io.hyperslab.h5.NetCdf4;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Encoding;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Variable;
import io.hyperslab.tests.support.Cli;
import io.hyperslab.tests.support.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Many commits do not make a file swell. */
class SpaceTest {
  private static final Encoding DEFLATED = Encoding.defaults().withShuffle().withDeflate(4);

  /** Copies the logger's file as netCDF-C would have written it, and checks our chunks. */
  private static final String TWIN =
      """
      import h5py, netCDF4, sys
      with netCDF4.Dataset(sys.argv[1]) as ours, netCDF4.Dataset(sys.argv[2], 'w') as twin:
          twin.createDimension('time', None)
          for name, variable in ours.variables.items():
              copy = twin.createVariable(name, variable.dtype, ('time',), zlib=True, complevel=4)
              copy[:] = variable[:]
          assert (ours['time'][:] == [60.0 * i for i in range(10000)]).all()
      with h5py.File(sys.argv[1]) as f:
          for d in f['time'].id, f['level'].id:
              assert all(d.get_chunk_info(i).filter_mask == 0 for i in range(d.get_num_chunks()))
      """;

  @TempDir Path folder;

  @Test
  @Tag("reference")
  void aCompressedLogTakesAtMostTwiceNetCdfCsBytes() throws IOException {
    Path ours = folder.resolve("ours.nc");
    Path twin = folder.resolve("twin.nc");
    Cli.run("bench", "logger", "--ranks", "threads", "-np", 1, "-i", 1, ours).ok();
    Tools.python(TWIN, ours, twin);
    assertThat(Files.size(ours)).isLessThanOrEqualTo(2 * Files.size(twin) + (64 << 10));
  }

  @Test
  void aLoggerThatReopensForEachRecordReusesSpaceToo() throws IOException {
    Path path = folder.resolve("a.nc");
    Schema.Builder schema = Schema.builder();
    Variable level = schema.variable("level", INT32, DEFLATED, schema.unlimited("time"));
    int[] noise = new Random(1).ints(600).toArray();
    for (int value : noise) {
      try (ArrayFile file = ArrayFile.openOrCreate(path, NetCdf4.FORMAT, schema.build())) {
        file.append().set(level, value).commit();
      }
    }
    try (ArrayFile file = ArrayFile.open(path)) {
      assertThat(file.readInts(level)).isEqualTo(noise);
    }
    assertThat(Files.size(path)).isLessThan(128 << 10);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void rewritingACompressedVariableTakesAFewCopiesOfIt(int rankCount) throws IOException {
    Path path = folder.resolve("a.h5");
    Schema.Builder schema = Schema.builder();
    Shape shape = Shape.of(30_000);
    Variable state = schema.variable("state", INT32, DEFLATED.withChunk(Shape.of(1700)), shape);
    Ranks.threads(rankCount)
        .run(world -> {
          try (ArrayFile file = ArrayFile.create(world, path, Hdf5.FORMAT, schema.build())) {
            Region mine = shape.block(Shape.of(world.size()), world.rank());
            for (int commit = 0; commit < 40; commit++) {
              int[] noise =
                  new Random(commit).ints(mine.count(0), 0, 1 << (20 + commit % 11)).toArray();
              file.writeAll(state, mine, Slab.of(noise));
              file.commit();
              assertThat(file.readInts(state, mine)).isEqualTo(noise);
            }
          }
        });
    assertThat(Files.size(path)).isLessThan(6 * 4 * shape.elementCount());
  }

  @ParameterizedTest
  @CsvSource({"1, true", "1, false", "2, true", "2, false"})
  void aNewVariableTakesADeletedOnesSpaceAndNoneOfItsValues(int rankCount, boolean fills)
      throws IOException {
    Path path = folder.resolve("a.h5");
    FileOptions options = fills ? FileOptions.defaults() : FileOptions.defaults().withoutFill();
    Shape shape = Shape.of(40_000);
    Ranks.threads(rankCount)
        .run(world -> {
          Region mine = shape.block(Shape.of(world.size()), world.rank());
          try (var file =
              ArrayFile.create(world, path, Hdf5.FORMAT, Schema.builder().build(), options)) {
            for (int commit = 0; commit < 40; commit++) {
              Encoding plain = Encoding.defaults();
              Schema.Builder schema = Schema.builder();
              Variable fresh =
                  schema.variable(
                      "v", INT32, commit % 3 == 0 ? plain.withChunk(Shape.of(5000)) : plain, shape);
              file.define(schema.build());
              assertThat(IntStream.of(file.readInts(fresh)).distinct()).containsExactly(0);
              file.writeAll(fresh, mine, Slab.of(new Random(commit).ints(mine.count(0)).toArray()));
              file.commit();
              file.delete(fresh);
            }
          }
        });
    assertThat(Files.size(path)).isLessThan(10 * 4 * shape.elementCount());
  }

  @ParameterizedTest
  @ValueSource(ints = {20, 50_000})
  void aChangingStringAttributeTakesBoundedSpace(int length) throws IOException {
    Path path = folder.resolve("a.nc");
    var sizes = new ArrayList<Long>();
    int commits = length < 100 ? 4000 : 100;
    try (var file = ArrayFile.create(path, NetCdf4.FORMAT, Schema.builder().build())) {
      file.define(Group.ROOT, Attribute.of("kept", List.of("as", "it was")));
      for (int commit = 1; commit <= commits; commit++) {
        file.define(Group.ROOT, Attribute.of("note", List.of(commit + "s".repeat(length))));
        file.commit();
        if (commit % (commits / 2) == 0) {
          sizes.add(Files.size(path));
        }
      }
    }
    assertThat(sizes.getLast()).isLessThan(sizes.getFirst() * 11 / 10);
    assertThat(Picture.of(path).facts())
        .containsEntry("/:kept", "[as, it was]")
        .containsEntry("/:note", "[" + commits + "s".repeat(length) + "]");
  }
}
