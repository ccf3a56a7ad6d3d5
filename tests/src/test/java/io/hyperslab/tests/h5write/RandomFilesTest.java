package io.hyperslab.tests.h5write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.FileOptions;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Schema;
import io.hyperslab.tests.support.Tools;
import io.jhdf.HdfFile;
import java.io.IOException;
import java.lang.reflect.Array;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Seeded random files, judged by our reader, h5py, HDF5 1.10 and jHDF. */
class RandomFilesTest {
  private static final int SEEDS = Integer.getInteger("h5write.seeds", 9);

  private static final String CHECK =
      """
      import h5py, json, sys, numpy as np

      def codes(values):
          values = np.asarray(values)
          if values.dtype.names:
              columns = [codes(values[name]) for name in values.dtype.names]
              assert columns[0] == columns[1] == columns[2]
              return columns[0]
          if values.dtype.kind not in 'OS':
              return [int(v) for v in values.ravel()]
          texts = [v.decode() if isinstance(v, bytes) else v for v in values.ravel()]
          assert all(t == '' or t[0] == 'µ' for t in texts)
          return [int(t[1:] or 0) for t in texts]

      def check(path, twin):
          with h5py.File(path) as f:
              found = ['/']
              f.visit(lambda name: found.append('/' + name))
              assert set(found) == set(twin['groups']) | set(twin['arrays']), path
              for name, (shape, values, fill) in twin['arrays'].items():
                  assert list(f[name].shape) == shape and codes(f[name][()]) == values, (path, name)
              for owner, named in twin['attributes'].items():
                  assert set(f[owner].attrs) == set(named), (path, owner)
                  for name, values in named.items():
                      assert codes(f[owner].attrs[name]) == values, (path, owner, name)

      def twins():
          return [(path, json.load(open(path.split('.h5')[0] + '.json'))) for path in sys.argv[1:]]
      """;

  @TempDir static Path folder;
  private static final List<RandomFile> FILES = new ArrayList<>();

  @BeforeAll
  static void writeFiles() throws IOException {
    for (int seed = 0; seed < SEEDS; seed++) {
      FILES.add(RandomFile.write(folder, seed));
      Files.writeString(folder.resolve(seed + ".json"), FILES.getLast().json());
    }
  }

  @Test
  void ourReaderAgrees() throws IOException {
    for (RandomFile twin : FILES) {
      try (ArrayFile file = ArrayFile.open(twin.path)) {
        twin.verify(file);
      }
    }
  }

  @Test
  @Tag("reference")
  void h5pyAgrees() throws IOException {
    checkWithH5py(FILES.stream().map(twin -> twin.path).toList());
  }

  private static void checkWithH5py(List<Path> paths) throws IOException {
    String script = CHECK + "for path, twin in twins(): check(path, twin); print('equal')";
    assertThat(Tools.python(script, paths).lines()).hasSize(SEEDS);
  }

  /** The old library decodes and rewrites every element; h5py then judges its copy. */
  @Test
  @Tag("reference")
  void hdf5OneTenAgrees() throws IOException {
    var copies = new ArrayList<Path>();
    for (RandomFile twin : FILES) {
      assertThat(Tools.run("h5dump", twin.path).ok()).startsWith("HDF5");
      copies.add(Path.of(twin.path + ".repacked"));
      Tools.run("h5repack", "--latest", "-m", "1", "-f", "NONE", twin.path, copies.getLast()).ok();
    }
    checkWithH5py(copies);
  }

  @Test
  void jhdfAgrees() {
    var refused = new ArrayList<String>();
    for (RandomFile twin : FILES) {
      try (var file = new HdfFile(twin.path)) {
        for (Expected dataset : twin.datasets) {
          var found = file.getDatasetByPath(dataset.variable.path());
          assertThat(Arrays.stream(found.getDimensions()).asLongStream().toArray())
              .isEqualTo(dataset.lengths);
          // jHDF gives no fill values for chunks that were never stored, as filtered ones may not
          // be.
          if (dataset.codes().length > 0 && (dataset.isWritten() || found.getFilters().isEmpty())) {
            assertThat(codes(found.getData()).toArray())
                .as("%s (%s) in %s", dataset.variable, dataset.variable.encoding(), twin.path)
                .isEqualTo(Arrays.stream(dataset.codes()).asLongStream().toArray());
          }
        }
        twin.attributes.forEach((owner, named) -> {
          var node = owner.equals("/") ? file : file.getByPath(owner);
          Throwable refusal = catchThrowable(node::getAttributes);
          if (refusal != null) {
            // jHDF reads one attribute over 4 KiB on an object, whoever wrote the file.
            assertThat(refusal)
                .rootCause()
                .hasMessageContaining("Huge objects BTrees with 1 record");
            refused.add(owner);
            return;
          }
          var found = node.getAttributes();
          assertThat(found.keySet()).isEqualTo(named.keySet());
          named.forEach((name, attribute) ->
              assertThat(codes(found.get(name).getData()).toArray())
                  .isEqualTo(RandomFile.codesOf(attribute.values())));
        });
      }
    }
    int owners = FILES.stream().mapToInt(twin -> twin.attributes.size()).sum();
    assertThat(refused).hasSizeLessThan(owners / 4);
  }

  private static LongStream codes(Object data) {
    return switch (data) {
      case Number number -> LongStream.of(number.longValue());
      case String text -> LongStream.of(text.isEmpty() ? 0 : Long.parseLong(text.substring(1)));
      case Map<?, ?> columns -> codes(columns.get("x"));
      default ->
          IntStream.range(0, Array.getLength(data))
              .mapToObj(i -> Array.get(data, i))
              .flatMapToLong(RandomFilesTest::codes);
    };
  }

  @Test
  @Tag("reference")
  void h5pyAppendsAndSoDoWeAfterIt() throws IOException {
    var copies = new ArrayList<Path>();
    for (RandomFile twin : FILES) {
      copies.add(Files.copy(twin.path, Path.of(twin.path + ".appended")));
    }
    String append =
        """
        for path, twin in twins():
            with h5py.File(path, 'r+', libver='v108') as f:
                for name, entry in twin['arrays'].items():
                    d = f[name]
                    if None in d.maxshape and d.dtype.kind in 'iuf':
                        shape = [n + 9 if m is None else n for n, m in zip(d.shape, d.maxshape)]
                        grown = np.full(shape, entry[2])
                        grown[tuple(slice(n) for n in d.shape)] = np.reshape(entry[1], d.shape)
                        d.resize(shape)
                        grown[-1] = d[-1] = 7
                        entry[:2] = shape, codes(grown)
                for owner, named in twin['attributes'].items():
                    for name in list(named)[1::3]:
                        del f[owner].attrs[name], named[name]
                    for i in range(12):
                        f[owner].attrs['new%d' % i] = named['new%d' % i] = [i] * (1 + 70 * i)
                for parent in twin['groups'][:3]:
                    twin['groups'] += [f[parent].create_group('new%d' % i).name for i in range(50)]
            check(path, twin)
            json.dump(twin, open(path + '.json', 'w'))
        """;
    Tools.python(CHECK + append, copies);
    for (Path copy : copies) {
      try (ArrayFile file = ArrayFile.open(copy, FileOptions.defaults().writable())) {
        Schema.Builder schema = Schema.builder();
        schema.attribute(Group.ROOT, "ours", 5).group("ours");
        file.define(schema.build());
      }
    }
    String recheck =
        """
        for path in sys.argv[1:]:
            twin = json.load(open(path + '.json'))
            twin['groups'].append('/ours')
            twin['attributes'].setdefault('/', {})['ours'] = [5]
            check(path, twin)
            print('equal')
        """;
    assertThat(Tools.python(CHECK + recheck, copies).lines()).hasSize(SEEDS);
  }
}
