package io.hyperslab.tests.h5write;

import static io.hyperslab.pack.Primitive.INT32;
import static org.assertj.core.api.Assertions.assertThat;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.FileOptions;
import io.hyperslab.h5.Hdf5;
import io.hyperslab.h5.NetCdf4;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Format;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Variable;
import io.hyperslab.tests.support.Tools;
import io.hyperslab.tests.support.disk.SimulatedDisk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Space, and what is read and written, grow no faster than the job. Time is a benchmark's. */
class GrowthTest {
  private static final FileOptions WRITABLE = FileOptions.defaults().writable();

  @TempDir Path folder;

  private interface Work {
    void run(ArrayFile file, int count) throws IOException;
  }

  private record Cost(long fileBytes, long writtenBytes) {}

  private Cost cost(Format format, int count, Work work) throws IOException {
    Path path = folder.resolve("a" + count);
    ArrayFile file = ArrayFile.create(path, format, Schema.builder().build());
    try (file) {
      work.run(file, count);
    }
    return new Cost(Files.size(path), file.bytesWritten());
  }

  private void assertLinear(int count, Work work) throws IOException {
    Cost full = cost(NetCdf4.FORMAT, count, work);
    Cost tenth = cost(NetCdf4.FORMAT, count / 10, work);
    assertThat(full.fileBytes()).isLessThan(12 * tenth.fileBytes());
    assertThat(full.writtenBytes()).isLessThan(12 * tenth.writtenBytes());
  }

  @Test
  void variablesDefinedAndCommittedOneByOne() throws IOException {
    assertLinear(
        3000,
        (file, count) -> {
          Schema.Builder axes = Schema.builder();
          Dimension x = axes.dimension("x", 2);
          file.define(axes.build());
          for (int i = 0; i < count; i++) {
            Schema.Builder schema = Schema.builder();
            schema.variable("v" + i, INT32, x);
            file.define(schema.build());
            file.commit();
          }
        });
  }

  @ParameterizedTest
  @CsvSource({"20000, false", "8000, true"})
  void manyVariablesOrDimensions(int most, boolean eachHasItsOwn) throws IOException {
    assertLinear(
        most,
        (file, count) -> {
          Schema.Builder schema = Schema.builder();
          Dimension x = schema.dimension("x", 2);
          for (int i = 0; i < count; i++) {
            schema.variable("v" + i, INT32, eachHasItsOwn ? schema.dimension("x" + i, 2) : x);
          }
          file.define(schema.build());
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 1500})
  void oneAttributeChangedAgainAndAgain(int length) throws IOException {
    Work changes =
        (file, count) -> {
          for (int i = 0; i < 31 + count; i++) {
            int[] values = new int[i < 31 ? 1 : length];
            values[0] = i;
            file.define(Group.ROOT, Attribute.of("a" + (i < 31 ? i : 7), values));
            file.commit();
          }
        };
    long fewBytes = cost(NetCdf4.FORMAT, 1000, changes).fileBytes();
    long manyBytes = cost(NetCdf4.FORMAT, 10_000, changes).fileBytes();
    assertThat(manyBytes).isLessThan(Math.min(fewBytes + fewBytes / 4, 2 << 20));
  }

  @Test
  void openingToWriteReadsOnlyWhatChanges() throws IOException {
    Schema.Builder schema = Schema.builder();
    for (int i = 0; i < 2000; i++) {
      schema.variable("g" + i / 40 + "/v" + i, INT32, Dimension.anonymous(2));
    }
    ArrayFile.create(folder.resolve("a"), Hdf5.FORMAT, schema.build()).close();
    var disk = new SimulatedDisk(folder);
    var reads = new AtomicInteger();
    disk.before(call -> reads.addAndGet(call.kind() == SimulatedDisk.Kind.READ ? 1 : 0));
    try (ArrayFile file = ArrayFile.open(disk.path("a"), SimulatedDisk.OPTIONS.writable())) {
      Variable one = file.variable("g7/v300");
      file.writeLong(one, 5, 1);
      file.define(one, Attribute.of("units", "m"));
    }
    assertThat(reads.get()).isBetween(1, 100);
  }

  @Test
  @Tag("reference")
  void aListOfUsersThatGrewInPlaceIsWhole() throws IOException {
    Path path = folder.resolve("a.nc");
    Schema.Builder axes = Schema.builder();
    Dimension x = axes.dimension("x", 2);
    ArrayFile.create(path, NetCdf4.FORMAT, axes.build()).close();
    for (int i = 0; i < 1200; ) {
      try (ArrayFile file = ArrayFile.open(path, WRITABLE)) {
        for (int end = i + 600; i < end; i++) {
          Schema.Builder schema = Schema.builder();
          schema.variable("v" + i, INT32, x);
          file.define(schema.build());
          if (i % 200 == 100) {
            file.delete(file.variable("v" + (i - 50)));
          }
          file.commit();
        }
      }
    }
    String judge =
        """
        import h5py, netCDF4, sys
        with netCDF4.Dataset(sys.argv[1], 'a') as n:
            n.createVariable('theirs', 'i4', ['x'])
        with h5py.File(sys.argv[1]) as f:
            listed = [h5py.h5o.get_info(f[user].id).addr for user, _ in f['x'].attrs['REFERENCE_LIST']]
            assert listed == [h5py.h5o.get_info(f[name].id).addr for name in f if name != 'x']
            print(len(listed))
        """;
    assertThat(Tools.python(judge, path)).isEqualToIgnoringWhitespace("1195");
  }
}
