package io.hyperslab.tests.array;

import static io.hyperslab.pack.Primitive.INT32;
import static io.hyperslab.tests.array.Sample.GRID;
import static io.hyperslab.tests.array.Sample.SCHEMA;
import static io.hyperslab.tests.array.Sample.SERIES;
import static io.hyperslab.tests.array.Sample.ascending;
import static io.hyperslab.tests.array.Sample.records;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.Batch;
import io.hyperslab.array.FileOptions;
import io.hyperslab.comm.Ranks;
import io.hyperslab.pack.Datatype;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Format;
import io.hyperslab.schema.Schema;
import io.hyperslab.tests.support.EachFormat;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;

class ParallelTest {
  @TempDir Path folder;

  @EachFormat
  void ranksWriteBlocksThatOthersReadBack(Format format) throws IOException {
    for (String storage : List.of("mapped", "aggregated")) {
      Path path = folder.resolve(storage);
      FileOptions options = FileOptions.defaults().withHint("storage", storage);
      Ranks.threads(5)
          .run(world -> {
            Region mine = Shape.of(4, 6).block(Shape.of(5, 1), world.rank());
            Slab source = Datatype.subarray(INT32, Shape.of(4, 6), mine).over(ascending(24));
            try (ArrayFile file = ArrayFile.create(world, path, format, SCHEMA, options)) {
              Batch batch = file.batch();
              batch.write(GRID, mine, source);
              batch.writeCopy(SERIES, mine, source);
              batch.completeAll();
              assertThat(file.recordCount()).isEqualTo(4);
            }
          });
      Ranks.threads(2)
          .run(world -> {
            try (ArrayFile file = ArrayFile.open(world, path, options)) {
              int[] series = new int[24];
              file.readAll(SERIES, records(0, 4), Slab.of(series));
              assertThat(series).isEqualTo(ascending(24)).isEqualTo(file.readInts(GRID));
            }
          });
    }
  }

  @EachFormat
  void differentSchemasFailEveryRankAndLeaveNoFile(Format format) throws IOException {
    Ranks.threads(3)
        .run(world -> {
          var schema = Schema.builder();
          schema.dimension("x", world.rank() == 2 ? 5 : 4);
          assertThatThrownBy(
                  () -> ArrayFile.create(world, folder.resolve("a"), format, schema.build()))
              .hasMessage("create: rank 2 has dimension /x=5 where rank 0 has dimension /x=4");
        });
    assertThat(folder).isEmptyDirectory();
  }

  @EachFormat
  void oneRanksBadRegionReachesAllAndStopsTheCommit(Format format) throws IOException {
    Path path = folder.resolve("a");
    Ranks.threads(2)
        .run(world -> {
          ArrayFile file = ArrayFile.create(world, path, format, SCHEMA);
          Region region = Region.at(0, 6 * world.rank()).sized(1, 6);
          assertThatThrownBy(() -> file.writeAll(SERIES, region, Slab.of(new double[6])))
              .hasMessageContaining("reaches index 11");
          assertThatThrownBy(file::close).hasMessageContaining("without committing");
        });
    try (ArrayFile file = ArrayFile.open(path)) {
      assertThat(file.recordCount()).isZero();
    }
  }

  @EachFormat
  void ranksInDifferentCallsFailTheJob(Format format) {
    assertThatThrownBy(() ->
            Ranks.threads(2)
                .run(world -> {
                  try (var file = ArrayFile.create(world, folder.resolve("a"), format, SCHEMA)) {
                    if (world.rank() == 0) {
                      file.commit();
                    }
                  }
                }))
        .hasMessageContaining("rank 1 has close where rank 0 has commit");
  }
}
