package io.hyperslab.tests.copy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.array.ArrayFile;
import io.hyperslab.cdf.Cdf;
import io.hyperslab.comm.Ranks;
import io.hyperslab.h5.Hdf5;
import io.hyperslab.h5.NetCdf4;
import io.hyperslab.pack.Primitive;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Format;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Variable;
import io.hyperslab.tests.support.Shared;
import io.hyperslab.tests.support.Tools;
import io.hyperslab.tools.Copier;
import io.hyperslab.tools.Digests;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Copies of real files, as h5py, ncdump and pandas see them. */
@Tag("reference")
class ExactCopyTest {
  /** This declares 18 GB that were never written, which only an exact copy can spare. */
  private static final String HUGE = "netcdf-c_ref_tst_dims.nc";

  @TempDir Path folder;

  private static List<Path> corpus() throws IOException {
    var files = new ArrayList<Path>();
    for (String part : List.of("cdf", "field", "h5")) {
      files.addAll(Shared.files("corpus/" + part));
    }
    Shared.files("cases/files").stream()
        .filter(
            path -> !path.toString().endsWith(".py") && !path.endsWith("13_data_in_other_files.h5"))
        .filter(path -> !path.endsWith("14_unread_types.h5"))
        .forEach(files::add);
    return files;
  }

  private static Format formatOf(Path path) throws IOException {
    try (ArrayFile file = ArrayFile.open(path)) {
      return file.format();
    }
  }

  private Path copy(Copier copier, Path source) throws IOException {
    Path copy = Files.createTempDirectory(folder, "copy").resolve(source.getFileName());
    copier.copy(source, copy);
    return copy;
  }

  /** Returns the digest of every array of numbers. */
  private static Map<String, String> digests(Path path) throws IOException {
    var digests = new HashMap<String, String>();
    try (ArrayFile file = ArrayFile.open(path)) {
      for (Variable variable : file.variables()) {
        if (variable.type() instanceof ValueType.Atomic(Primitive number)
            && number != Primitive.CHAR) {
          digests.put(variable.path(), Digests.of(file, variable));
        }
      }
    }
    return digests;
  }

  @Test
  void h5pyAndNcdumpSeeNoDifferenceInTheCorpus() throws IOException {
    var pairs = new ArrayList<Path>();
    var faults = new ArrayList<String>();
    int dumped = 0;
    for (Path path : corpus()) {
      try {
        Path copy = copy(Copier.sameFormat(), path);
        Format format = formatOf(path);
        assertThat(formatOf(copy)).isEqualTo(format);
        if (!(format instanceof Cdf)) {
          pairs.addAll(List.of(path, copy));
        }
        if (!format.equals(Hdf5.FORMAT) || path.toString().endsWith(".nc")) {
          String expected = dump(path);
          assertThat(dump(copy)).isEqualTo(expected);
          dumped += expected.isEmpty() ? 0 : 1;
        }
      } catch (IOException | RuntimeException | AssertionError e) {
        faults.add(path.getFileName() + ": " + brief(e));
      }
    }
    try {
      Judges.requireExact(pairs);
    } catch (AssertionError e) {
      faults.add(e.getMessage());
    }
    assertThat(String.join("\n", faults)).isEmpty();
    assertThat(dumped).isGreaterThan(60);
    assertThat(pairs).hasSizeGreaterThan(2 * 130);
  }

  /** Of a variable with neither values nor fill, ncdump prints whatever its memory held. */
  private static String dump(Path path) throws IOException {
    boolean hasValues = !path.endsWith(HUGE) && !path.endsWith("netcdf-c_f03tst_open_mem.nc");
    return Judges.ncdump(path, hasValues ? "-s" : "-sh").out();
  }

  private static String brief(Throwable failure) {
    String text = failure.toString().replace('\n', ' ');
    return text.substring(0, Math.min(300, text.length())) + " at " + failure.getStackTrace()[0];
  }

  @Test
  void recompressingAndConvertingKeepEveryValueThatIsNotListed() throws IOException {
    var faults = new ArrayList<String>();
    var readable = new ArrayList<Path>();
    for (Path path : corpus().stream().filter(each -> !each.endsWith(HUGE)).toList()) {
      Format own = formatOf(path);
      Map<String, String> expected = digests(path);
      for (Format format : List.of(Hdf5.FORMAT, NetCdf4.FORMAT, Cdf.V5)) {
        var skipped = new ArrayList<String>();
        Copier copier = Copier.to(format).skippingUnsupported(skipped::add);
        try {
          Path copy =
              copy(
                  format.equals(own) && !(own instanceof Cdf) ? copier.withDeflate(1) : copier,
                  path);
          Map<String, String> found = digests(copy);
          if (skipped.isEmpty()) {
            assertThat(found).containsAllEntriesOf(expected);
          } else {
            assertThat(format).as("%s", skipped).isNotIn(own, Hdf5.FORMAT);
            assertThat(expected).containsAllEntriesOf(found);
          }
          if (!format.equals(Hdf5.FORMAT)) {
            readable.add(copy);
          }
        } catch (IOException | RuntimeException | AssertionError e) {
          faults.add(path.getFileName() + " to " + format.id() + ": " + brief(e));
        }
      }
    }
    Tools.python(
        """
        import netCDF4, sys
        for path in sys.argv[1:]:
            print(path, flush=True)
            try:
                netCDF4.Dataset(path).close()
            except TypeError as e:  # netCDF-C has read the type, but Python has no form for it.
                assert 'nested structured' in str(e)
        """,
        readable);
    assertThat(String.join("\n", faults)).isEmpty();
  }

  @Test
  void compressingOrCuttingNetCdf4ChangesNothingElse() throws IOException {
    var faults = new ArrayList<String>();
    int compared = 0;
    for (Path path : corpus()) {
      if (formatOf(path).equals(NetCdf4.FORMAT)) {
        List<String> old = withoutStorage(path);
        for (Copier copier : changesOf(path)) {
          List<String> now = withoutStorage(copy(copier, path));
          int line = Arrays.mismatch(old.toArray(), now.toArray());
          if (line >= 0) {
            faults.add(
                "%s: %s became %s"
                    .formatted(
                        path.getFileName(),
                        old.stream().skip(line).findFirst(),
                        now.stream().skip(line).findFirst()));
          }
        }
        compared += old.isEmpty() ? 0 : 1;
      }
    }
    assertThat(String.join("\n", faults)).isEmpty();
    assertThat(compared).isGreaterThan(20);
  }

  /** A slice that keeps all still takes the way of a subset, which holds no links. */
  private static List<Copier> changesOf(Path path) throws IOException {
    var copiers = new ArrayList<>(List.of(Copier.sameFormat().withDeflate(1)));
    try (ArrayFile file = ArrayFile.open(path)) {
      for (Dimension dimension : file.dimensions(Group.ROOT)) {
        if (copiers.size() == 1
            && file.length(dimension) > 0
            && file.exactSchema().aliases().isEmpty()) {
          copiers.add(Copier.sameFormat().withSlice(dimension.path(), 0, Long.MAX_VALUE, 1));
        }
      }
    }
    return copiers;
  }

  private static List<String> withoutStorage(Path path) throws IOException {
    return dump(path)
        .lines()
        .filter(line ->
            !line.matches(".*:_(Storage|ChunkSizes|DeflateLevel|Filter|Codecs|IsNetcdf4) = .*"))
        .toList();
  }

  @Test
  void pandasReadsCopiesOfItsFiles() throws IOException {
    String frame =
        "import pandas as pd, sys; f = pd.DataFrame({'a': range(500), 'é': 'x', 'c': 0.5})\n";
    Path source = folder.resolve("frames.h5");
    Tools.python(
        frame
            + """
            f.to_hdf(sys.argv[1], key='fixed')
            f.to_hdf(sys.argv[1], key='blosc', complib='blosc', complevel=5)
            f.to_hdf(sys.argv[1], key='table', format='table', data_columns=['a'], complevel=2)
            """,
        source);
    Tools.python(
        frame
            + """
            for path in sys.argv[2:]:
                for key in 'fixed', 'blosc', 'table':
                    assert pd.read_hdf(path, key).equals(f), (path, key)
                assert list(pd.read_hdf(path, 'table', where='a > 497').a) == [498, 499]
            assert list(pd.read_hdf(sys.argv[1]).a) == [0, 1, 2]
            """,
        copy(Copier.sameFormat(), Shared.path("cases/files/07_copy_breaks_pandas.h5")),
        copy(Copier.sameFormat(), source),
        copy(Copier.sameFormat().withDeflate(4), source));
  }

  @Test
  void namesAndTypesSurviveAChangeOfFormat() throws IOException {
    assertThat(converted("08_copy_drops_dimensions.nc", Hdf5.FORMAT)).contains("bounds(x, ends)");
    assertThat(converted("18_scales_not_shown.h5", NetCdf4.FORMAT))
        .contains("v(x)", "v = 3, 4")
        .doesNotContain("phony", "DIMENSION_LIST");
    assertThat(converted("16_netcdf4_refuses_class.h5", NetCdf4.FORMAT)).contains("v =");
    assertThat(converted("16_netcdf4_refuses_types.h5", NetCdf4.FORMAT))
        .contains("flag = TRUE, FALSE", "z = {1, 2}");
  }

  private String converted(String name, Format format) throws IOException {
    return Judges.ncdump(copy(Copier.to(format), Shared.path("cases/files/" + name)), "-s").ok();
  }

  @Test
  void chunksUnderAnUnknownFilterMoveButCannotBeCut() throws IOException {
    Path source = folder.resolve("unknown.h5");
    Tools.python(
        """
        import h5py, sys
        with h5py.File(sys.argv[1], 'w') as f:
            v = f.create_dataset('v', (9,), 'i4', chunks=(3,), compression=40000,
                                 compression_opts=(7, 8), allow_unknown_filter=True)
            v.id.write_direct_chunk((0,), b'a secret')
            v.id.write_direct_chunk((6,), b'another, longer secret')
            f.create_dataset('sparse', (10**5, 10**5), 'f4', chunks=(100, 100), fillvalue=7)[5, 5] = 1
        """,
        source);
    Path exact = folder.resolve("exact.h5");
    Ranks.threads(2)
        .run(world -> Copier.sameFormat().withVariables("v").copy(world, source, exact));
    Path converted = copy(Copier.to(NetCdf4.FORMAT), source);
    Tools.python(
        """
        import h5py, sys
        for path in sys.argv[1:]:
            v = h5py.File(path)['v'].id
            assert v.get_create_plist().get_filter(0)[::2] == (40000, (7, 8))
            assert v.get_num_chunks() == 2
            assert v.read_direct_chunk((6,)) == (0, b'another, longer secret')
        for path in sys.argv[2:]:
            v = h5py.File(path)['sparse']
            assert v.id.get_num_chunks() == 1 and list(v[5, 4:6]) == [7, 1] and v[-1, -1] == 7
        """,
        exact,
        converted,
        copy(Copier.sameFormat(), source));
    assertThatThrownBy(() -> copy(Copier.sameFormat().withVariables("v").withDeflate(1), source))
        .isInstanceOf(UnsupportedFeatureException.class)
        .hasMessageContaining("40000");
  }
}
