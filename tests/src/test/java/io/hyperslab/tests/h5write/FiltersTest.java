package io.hyperslab.tests.h5write;

import static io.hyperslab.pack.Primitive.FLOAT32;
import static io.hyperslab.pack.Primitive.FLOAT64;
import static org.assertj.core.api.Assertions.assertThat;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.h5.NetCdf4;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Encoding;
import io.hyperslab.schema.Filter;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Variable;
import io.hyperslab.tests.support.Jvm;
import io.hyperslab.tests.support.Tools;
import io.hyperslab.tools.Digests;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Every filter against netCDF-C and hdf5plugin, in both directions, with and without flags. */
@Tag("reference")
class FiltersTest {
  private static final String FOREIGN =
      """
      import sys, h5py, hdf5plugin as p, numpy as np
      p.register()  # in place of those of netCDF-C, on HDF5_PLUGIN_PATH
      random = np.random.default_rng(1)
      walk = np.cumsum(random.normal(size=40_013))
      noise = np.frombuffer(random.bytes(20_000), 'u1')
      kinds = {'f8': walk, 'i2': walk.astype('>i2'), 'noise': noise, 'tiny': np.arange(5, dtype='i4'),
               'far': np.tile(noise, 9), 'zeros': np.zeros(300_001, 'f4')}
      choices = {'bzip2': p.BZip2(1)}
      for name in 'blosclz', 'lz4', 'lz4hc', 'snappy', 'zlib', 'zstd':
          for shuffle in 0, 1, 2:
              choices[f'blosc-{name}-{shuffle}'] = p.Blosc(name, 1 + 4 * shuffle, shuffle)
      choices['blosc-best'], choices['blosc-plain'] = p.Blosc('blosclz', 9, 0), p.Blosc('lz4', 0)
      for name in 'none', 'lz4', 'zstd':
          for count in 0, 24:
              choices[f'bitshuffle-{name}-{count}'] = p.Bitshuffle(count, name)
      with h5py.File(sys.argv[1], 'w') as f:
          for kind, data in kinds.items():
              f[kind + '/plain'] = data
              for name, options in choices.items():
                  f.create_dataset(f'{kind}/{name}', data=data, chunks=data.shape, **options)
      import pandas
      frame = pandas.DataFrame({'a': walk, 'b': -walk})
      for library in 'zlib', 'blosc', 'blosc:lz4', 'blosc:zstd', 'bzip2':
          frame.to_hdf(sys.argv[2], key=library.replace(':', '_'), complevel=5, complib=library)
      """;

  private static final String JUDGE =
      """
      import sys, netCDF4, h5py, hdf5plugin, numpy as np
      for path in sys.argv[1:]:
          with h5py.File(path) as f:
              plain = f['plain'][:]
              for name in 'deflate', 'zstandard', 'lz4', 'lzf', 'bzip2':
                  assert np.array_equal(f[name][:], plain), name
                  assert f[name].id.get_storage_size() < 0.8 * plain.nbytes, name
          with netCDF4.Dataset(path) as ours, netCDF4.Dataset(path + '.twin', 'w') as theirs:
              assert ours['zstandard'].filters()['zstd']
              for name in 'deflate', 'zstandard':
                  assert np.array_equal(ours[name][:], plain), name
              theirs.createDimension('x', len(plain))
              for name, kind in ('rounded', 'f4'), ('rounded8', 'f8'):
                  twin = theirs.createVariable(name, kind, 'x', 'zstd', significant_digits=9, quantize_mode='BitRound')
                  twin[:] = plain
                  theirs.sync()
                  assert ours[name].quantization() == (9, 'BitRound')
                  assert ours[name][:].tobytes() == twin[:].tobytes() != plain.astype(kind).tobytes(), name
      """;

  @TempDir Path folder;

  @Test
  void filtersAgreeWithTheReferenceLibrariesAndNeedNoFlags() throws IOException {
    Path foreign = folder.resolve("foreign.h5");
    Path frames = folder.resolve("frames.h5");
    Tools.python(FOREIGN, foreign, frames);
    assertThat(Program.compare(foreign)).isEqualTo(6 * 28);
    try (ArrayFile file = ArrayFile.open(frames)) {
      for (String library : List.of("blosc", "blosc_lz4", "blosc_zstd", "bzip2")) {
        assertThat(Digests.of(file, file.variable(library + "/block0_values")))
            .isEqualTo(Digests.of(file, file.variable("zlib/block0_values")));
      }
    }
    Path fast = folder.resolve("fast.nc");
    Program.write(fast);
    assertThat(Program.nativeCodecs()).contains("deflate", "zstd");

    Path bare = folder.resolve("bare.nc");
    Tools.Result result = Jvm.run(List.of(), Program.class, bare, foreign);
    assertThat(result.ok().strip()).isEqualTo("168 []");
    assertThat(result.err()).isEmpty();

    Tools.python(JUDGE, fast, bare);
    try (ArrayFile ours = ArrayFile.open(fast);
        ArrayFile theirs = ArrayFile.open(Path.of(fast + ".twin"))) {
      assertThat(theirs.variable("rounded").encoding().bitRound()).hasValue(9);
      assertThat(Arrays.mismatch(theirs.readFloats("rounded"), ours.readFloats("rounded")))
          .isEqualTo(-1);
    }
  }

  /** Also runs in a JVM of its own. */
  static final class Program {
    private Program() {}

    public static void main(String[] args) throws IOException {
      write(Path.of(args[0]));
      System.out.println(compare(Path.of(args[1])) + " " + nativeCodecs());
    }

    static void write(Path path) throws IOException {
      float[] values = new float[150_001];
      Random random = new Random(1);
      for (int i = 0; i < values.length; i++) {
        values[i] = 280 + Math.round(9000 * Math.sin(i / 900.0) + random.nextGaussian()) / 512f;
      }
      var schema = Schema.builder();
      Dimension x = schema.dimension("x", values.length);
      Encoding shuffled = Encoding.defaults().withChunk(Shape.of(60_000)).withShuffle();
      schema.variable("plain", FLOAT32, x);
      schema.variable("deflate", FLOAT32, shuffled.withDeflate(4).withFletcher32(), x);
      schema.variable("zstandard", FLOAT32, shuffled.withZstandard(5), x);
      schema.variable("lz4", FLOAT32, shuffled.withLz4(), x);
      schema.variable(
          "lzf",
          FLOAT32,
          shuffled.withFilters(List.of(Filter.of(Filter.SHUFFLE), Filter.of(Filter.LZF))),
          x);
      schema.variable(
          "bzip2", FLOAT32, shuffled.withFilters(List.of(Filter.of(Filter.BZIP2, 9))), x);
      schema.variable("rounded", FLOAT32, shuffled.withZstandard(1).withBitRound(9), x);
      schema.variable("rounded8", FLOAT64, Encoding.defaults().withBitRound(9), x);
      try (ArrayFile file = ArrayFile.create(path, NetCdf4.FORMAT, schema.build())) {
        for (Variable variable : file.variables()) {
          file.write(variable, values);
        }
      }
    }

    /** Returns how many variables hold what their plain neighbour does. */
    static int compare(Path path) throws IOException {
      int equal = 0;
      try (ArrayFile file = ArrayFile.open(path)) {
        for (Variable variable : file.variables()) {
          Variable plain = file.variable(variable.parent().resolve("plain"));
          equal += Arrays.equals(file.readDoubles(variable), file.readDoubles(plain)) ? 1 : 0;
        }
      }
      return equal;
    }

    /** The library maps them from temporary files, such as zstd123.tmp. */
    static List<String> nativeCodecs() throws IOException {
      return Files.readAllLines(Path.of("/proc/self/maps")).stream()
          .filter(line -> line.matches(".*/[a-z0-9]+\\.tmp"))
          .map(line -> line.replaceAll(".*/|[0-9]*\\.tmp", ""))
          .distinct()
          .toList();
    }
  }
}
