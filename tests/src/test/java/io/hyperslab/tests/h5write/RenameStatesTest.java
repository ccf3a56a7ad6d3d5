package io.hyperslab.tests.h5write;

import static org.assertj.core.api.Assertions.assertThat;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.h5.NetCdf4;
import io.hyperslab.schema.Variable;
import io.hyperslab.tests.support.Tools;
import io.hyperslab.tests.support.disk.DiskHistory;
import io.hyperslab.tests.support.disk.SimulatedDisk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Changes that make a variable a scale, or no longer one, as netCDF-C sees them after a kill. */
@Tag("reference")
class RenameStatesTest {
  /** "old" has no _Netcdf4Coordinates and no _Netcdf4Dimid, like the files of netCDF-C 4.0. */
  private static final String MAKE =
      """
      import h5py, netCDF4, sys
      with netCDF4.Dataset(sys.argv[1], 'w') as n:
          for name, length in ('t', None), ('x', 2), ('bare', 3):
              n.createDimension(name, length)
          for name, axes in ('t', 't'), ('x', 'x'), ('v', 't x'), ('lon', 'bare'), ('g/w', 'x bare'):
              v = n.createVariable(name, 'i4', axes.split())
              v[:] = [[1, 2]] if name == 'v' else 1
          for i in range(int(sys.argv[3])):
              n.createVariable('more%d' % i, 'i4', ['x'])
      with h5py.File(sys.argv[1], 'r+') as f:
          def strip(_, item):
              for key in '_Netcdf4Coordinates', '_Netcdf4Dimid':
                  item.attrs.pop(key, None)
          f.visititems(strip if sys.argv[2] == 'old' else lambda *_: None)
      """;

  private static final Map<String, Change> CHANGES = new LinkedHashMap<>();

  static {
    CHANGES.put("coordinate", file -> file.rename(file.variable("x"), "east"));
    CHANGES.put("dimension", file -> file.rename(file.dimension("t"), "time"));
    CHANGES.put("bare", file -> file.rename(file.dimension("bare"), "naked"));
    CHANGES.put("joined", file -> file.rename(file.dimension("naked"), "lon"));
    CHANGES.put(
        "both",
        file -> {
          file.rename(file.variable("t"), "time");
          file.rename(file.dimension("lon"), "y");
          file.rename(file.variable("lon"), "y");
        });
    CHANGES.put("deleted", file -> file.delete(file.variable("time")));
  }

  private interface Change {
    void apply(ArrayFile file) throws IOException;
  }

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"ours, 0", "ours, 9", "new, 9", "old, 0"})
  void everyStateShowsTheOldNamesOrTheNew(String writer, int more) throws IOException {
    Path made = folder.resolve("made.nc");
    Tools.python(MAKE, made, writer, more);
    Path path = Files.createDirectory(folder.resolve("disk")).resolve("a.nc");
    if (writer.equals("ours")) {
      try (ArrayFile source = ArrayFile.open(made);
          ArrayFile copy = ArrayFile.create(path, NetCdf4.FORMAT, source.schema())) {
        for (Variable variable : source.variables()) {
          copy.write(variable, source.shape(variable).whole(), source.readInts(variable));
        }
      }
    } else {
      Files.copy(made, path);
    }
    var disk = new SimulatedDisk(path.getParent());
    String before = dump(Files.readAllBytes(path));
    for (var change : CHANGES.entrySet()) {
      int start = disk.now();
      try (ArrayFile file = ArrayFile.open(disk.path("a.nc"), SimulatedDisk.OPTIONS.writable())) {
        change.getValue().apply(file);
      }
      String after = dump(Files.readAllBytes(path));
      assertThat(after).isNotEqualTo(before).doesNotContain("phony");
      DiskHistory history = disk.history();
      for (int instant = start; instant < disk.now(); instant++) {
        assertThat(dump(history.afterKill("a.nc", instant).orElseThrow()))
            .as("%s, after %s of %s calls", change.getKey(), instant - start, disk.now() - start)
            .isIn(before, after);
      }
      before = after;
    }
    assertThat(before).contains("time = UNLIMITED", "int east(x)", "int y(y)", "int w(x, y)");
    String judge =
        """
        import h5py, sys
        with h5py.File(sys.argv[1]) as f:
            for name in 'v', 'east', 'g/w':
                for axis, scales in enumerate(f[name].dims):
                    assert len(scales) == 1 and h5py.h5ds.is_attached(f[name].id, scales[0].id, axis)
                    print(scales[0].name)
        """;
    assertThat(Tools.python(judge, path)).isEqualToIgnoringWhitespace("/time /x /x /x /y");
  }

  private String dump(byte[] bytes) throws IOException {
    return Tools.run("ncdump", Files.write(folder.resolve("state.nc"), bytes)).ok();
  }
}
