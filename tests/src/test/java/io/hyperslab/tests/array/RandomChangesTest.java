package io.hyperslab.tests.array;

import static org.assertj.core.api.Assertions.assertThat;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.FileOptions;
import io.hyperslab.cdf.Cdf;
import io.hyperslab.comm.Ranks;
import io.hyperslab.h5.Hdf5;
import io.hyperslab.h5.NetCdf4;
import io.hyperslab.schema.Format;
import io.hyperslab.schema.Schema;
import io.hyperslab.tests.support.Tools;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Definitions, writes, renames, deletions and cuts, over many commits and openings. */
class RandomChangesTest {
  private static final FileOptions WRITABLE = FileOptions.defaults().writable();

  @TempDir Path folder;

  static List<Format> formats() {
    return List.of(Cdf.V1, Cdf.V5, NetCdf4.FORMAT, Hdf5.FORMAT);
  }

  /** Returns what the file should hold in the end. */
  private Set<String> changeAtRandom(Path path, Format format, int seed) throws IOException {
    ArrayFile.create(path, format, Schema.builder().build()).close();
    var expected = new AtomicReference<Set<String>>();
    Ranks.threads(seed % 4 == 3 ? 2 : 1)
        .run(world -> {
          var twin = new Twin(seed, format);
          var random = new Random(seed);
          for (int opening = 0; opening < 5; opening++) {
            try (ArrayFile file = ArrayFile.open(world, path, WRITABLE)) {
              for (int step = 0; step < 40; step++) {
                twin.change(file);
                if (random.nextInt(12) == 0) {
                  assertThat(Twin.actual(file)).as("seed %s", seed).isEqualTo(twin.expected());
                }
                if (random.nextInt(3) == 0) {
                  file.commit();
                }
              }
            }
            try (ArrayFile file = ArrayFile.open(world, path)) {
              assertThat(Twin.actual(file)).as("seed %s", seed).isEqualTo(twin.expected());
            }
          }
          expected.set(twin.expected());
        });
    return expected.get();
  }

  @ParameterizedTest
  @MethodSource("formats")
  void theFileFollowsItsTwin(Format format) throws IOException {
    for (int seed = 0; seed < Integer.getInteger("hyperslab.seeds", 12); seed++) {
      changeAtRandom(folder.resolve(seed + ".nc"), format, seed);
    }
  }

  @ParameterizedTest
  @MethodSource("formats")
  @Tag("reference")
  void theReferenceLibrariesAgree(Format format) throws IOException {
    var paths = new ArrayList<Path>();
    var expected = new ArrayList<String>();
    for (int seed = 100; seed < 108; seed++) {
      paths.add(folder.resolve(seed + ".nc"));
      expected.addAll(changeAtRandom(paths.getLast(), format, seed));
      if (format.id().startsWith("cdf")) {
        Tools.run("ncvalidator", paths.getLast()).ok();
      } else {
        Tools.run("h5dump", paths.getLast()).ok();
      }
    }
    String netCdf =
        """
        import netCDF4, numpy as np, os, sys
        def attributes(path, item):
            return ['%s:%s %d' % (path, key, np.size(item.getncattr(key))) for key in item.ncattrs() if key[0] == 'n']
        def lines(group):
            yield 'group ' + group.path
            yield from attributes(group.path, group)
            yield from ('dimension ' + os.path.join(group.path, name) for name in group.dimensions)
            for name, v in group.variables.items():
                path = os.path.join(group.path, name)
                yield from attributes(path, v)
                yield '%s [%s]' % (path, ', '.join(v.dimensions))
            for member in group.groups.values():
                yield from lines(member)
        for path in sys.argv[1:]:
            with netCDF4.Dataset(path, 'a') as file:
                print(*lines(file), sep='\\n')
                file.again = 1
        """;
    String values =
        """
        import h5py, netCDF4, sys
        def show(path, item):
            if isinstance(item, h5py.Dataset) and '_FillValue' in item.attrs:
                print('/' + path.replace('_nc4_non_coord_', ''), item[()].ravel().tolist())
                for axis in range(0 if item.is_scale else item.ndim):
                    assert h5py.h5ds.is_attached(item.id, item.dims[axis][0].id, axis), path
                    assert item.dims[axis][0].name, path
        for path in sys.argv[1:]:
            if h5py.is_hdf5(path):
                with h5py.File(path, 'r+') as file:
                    file.visititems(show)
                    for name in list(file):
                        del file[name]
            else:
                with netCDF4.Dataset(path) as file:
                    file.set_auto_mask(False)
                    for name, v in file.variables.items():
                        print('/' + name, v[...].ravel().tolist())
        """;
    if (!format.equals(Hdf5.FORMAT)) {
      assertThat(Tools.python(netCdf, paths).lines())
          .containsExactlyInAnyOrderElementsOf(
              expected.stream().map(line -> line.replaceAll("] \\[.*", "]")).toList());
    }
    assertThat(Tools.python(values, paths).lines())
        .containsExactlyInAnyOrderElementsOf(
            expected.stream()
                .filter(line -> line.contains("] ["))
                .map(line -> line.replaceAll(" \\[.*] \\[", " ["))
                .toList());
  }
}
