package io.hyperslab.tests.h5write;

import static io.hyperslab.pack.Primitive.INT32;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.FileOptions;
import io.hyperslab.comm.Ranks;
import io.hyperslab.h5.Hdf5;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Variable;
import io.hyperslab.tests.support.Tools;
import io.jhdf.HdfFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** One file, changed in turn by h5py and by us. */
@Tag("reference")
class SharedWithPythonTest {
  private static final FileOptions WRITABLE = FileOptions.defaults().writable();

  @TempDir Path folder;

  /** Runs statements on the file, which is {@code f}, and returns what they print. */
  private String python(String mode, String statements) throws IOException {
    String start = "import h5py, numpy as np, os, sys\nwith h5py.File(sys.argv[1], %s) as f:\n";
    return Tools.python(start.formatted(mode) + statements.indent(4), path()).strip();
  }

  private Path path() {
    return folder.resolve("a.h5");
  }

  @ParameterizedTest
  @CsvSource({"earliest, 1", "latest, 1", "earliest, 2", "latest, 2"})
  void everyLayoutIsOverwrittenGrownAndCut(String version, int rankCount) throws IOException {
    python(
        "'w', userblock_size=512, libver='" + version + "'",
        """
        data = np.arange(12, dtype='>i4').reshape(4, 3)
        def made(name, layout, early=False, **more):
            plist = h5py.h5p.create(h5py.h5p.DATASET_CREATE)
            plist.set_layout(layout)
            if early:
                plist.set_alloc_time(h5py.h5d.ALLOC_TIME_EARLY)
            f.create_dataset(name, data=data, dcpl=plist, **more)
        made('compact', h5py.h5d.COMPACT)
        made('implicit', h5py.h5d.CHUNKED, True, chunks=(3, 2))
        f['contiguous'] = data
        f.create_dataset('late', (4, 3), '>i4', fillvalue=5)
        f.create_dataset('sparse', (4, 3), '>i4', fillvalue=5, chunks=(1, 2))[0] = 1
        for name, packing in ('plain', None), ('deflated', 'gzip'), ('lzf', 'lzf'):
            for index, chunk, most in ('single', (4, 3), None), ('fixed', (3, 2), (9, 3)), ('array', (3, 2), (None, 3)), ('tree', (3, 2), (None, None)):
                f.create_dataset(name + '_' + index, data=data, chunks=chunk, maxshape=most, compression=packing, shuffle=bool(packing), fillvalue=5)
        """);
    Ranks.threads(rankCount)
        .run(world -> {
          try (ArrayFile file = ArrayFile.open(world, path(), WRITABLE)) {
            for (Variable variable : file.variables()) {
              Region cell = Region.at(1 + world.rank(), 1).sized(2 / rankCount, 1);
              file.writeAll(variable, cell, Slab.of(new int[] {-1, -1}).slice(0, 8 / rankCount));
              if (variable.dimensions().getFirst().isUnlimited()) {
                file.truncate(variable, Shape.of(2, 3));
                file.writeAll(variable, Region.at(4, 0).sized(1, 3), Slab.of(new int[] {7, 8, 9}));
              }
            }
          }
        });
    python(
        "'r+'",
        """
        for name, d in f.items():
            want = np.full((4, 3), 5) if name in ('late', 'sparse') else np.arange(12).reshape(4, 3)
            want[0] = 1 if name == 'sparse' else want[0]
            want[1:3, 1] = -1
            if d.maxshape[0] is None:
                want = np.vstack([want[:2], np.full((2, 3), 5), [7, 8, 9]])
            assert d.dtype == '>i4' and np.array_equal(d, want), (name, d[:])
            if d.maxshape[0] != len(d):
                d.resize(len(d) + 1, 0)
                want = np.vstack([want, [5, 5, 5]])
            d[0, 0] = want[0, 0] = 77
            d.flush()
            assert np.array_equal(d, want), (name, d[:])
        """);
    Tools.run("h5dump", "-d", "deflated_tree", "-d", "compact", "-d", "sparse", path()).ok();
  }

  @Test
  void aSparseDatasetGetsOnlyTheChunksThatAreWritten() throws IOException {
    python(
        "'w'",
        "f.create_dataset('d', (10**12,), 'i4', chunks=(100,), maxshape=(None,), fillvalue=3)");
    try (ArrayFile file = ArrayFile.open(path(), WRITABLE)) {
      file.writeLong(file.variable("d"), 1, 500);
      file.writeLong(file.variable("d"), 2, 1_000_000_000_000L);
    }
    assertThat(python("'r'", "print(f['d'][499:502], f['d'][-2:])")).isEqualTo("[3 1 3] [3 2]");
    assertThat(Files.size(path())).isLessThan(20_000);
  }

  @Test
  void unwrittenElementsKeepTheirFillValueWhenTheirNeighbourIsWritten() throws IOException {
    String make =
        """
        import netCDF4, sys
        with netCDF4.Dataset(sys.argv[1], 'w') as n:
            n.createDimension('x', 3), n.createDimension('t')
            n.createVariable('t', 'i4', 't')[:] = [1, 2]
            for axis in 'xt':
                n.createVariable('text_' + axis, str, axis, fill_value='none')
                n.createVariable('number_' + axis, 'i4', axis, fill_value=5)
        """;
    Tools.python(make, path());
    try (ArrayFile file = ArrayFile.open(path(), WRITABLE.withoutFill())) {
      file.writeStrings(file.variable("text_x"), Region.at(1).sized(1), List.of("one"));
      file.writeLong(file.variable("number_x"), 1, 1);
    }
    try (ArrayFile file = ArrayFile.open(path(), WRITABLE)) {
      file.writeStrings(file.variable("text_t"), Region.at(1).sized(1), List.of("one"));
      file.writeLong(file.variable("number_t"), 1, 2);
    }
    assertThat(
            python("'r'", "for v in 'text_x', 'number_x', 'text_t', 'number_t': print(*f[v][:])"))
        .isEqualToIgnoringWhitespace("b'none' b'one' b'none' 5 1 5 b'none' b'one' b'none' 5 5 1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"earliest", "latest"})
  void linksAreRenamedAndDeletedOneNameAtATime(String version) throws IOException {
    python(
        "'w', libver='" + version + "'",
        """
        f['g/d'] = [1, 2]
        f['twin'], f['g/up'], f['type'] = f['g/d'], f['/'], np.dtype('i2')
        f['soft'], f['gone'], f['far'] = h5py.SoftLink('/g'), h5py.SoftLink('/none'), h5py.ExternalLink('b', '/')
        f.attrs['ref'] = f['twin'].ref
        f.attrs['old'] = np.array([1.5], '>f4')
        """);
    try (ArrayFile file = ArrayFile.open(path(), WRITABLE)) {
      for (String taken : List.of("type", "gone")) {
        assertThatThrownBy(() -> file.rename(file.variable("twin"), taken))
            .hasMessageContaining("has that name");
      }
      file.writeLong(file.variable("soft/d"), 9, 0);
      file.define(file.variable("g/d"), Attribute.of("big", new int[30_000]));
      file.rename(file.group("soft"), "softer");
      file.renameAttribute(Group.ROOT, "old", "new");
      file.commit();
      file.delete(file.group("g"));
      assertThat(file.find("softer")).isEmpty();
      file.rename(file.variable("twin"), "single");
      assertThat(file.readInts(file.variable("single"))).containsExactly(9, 2);
      assertThat(file.types(Group.ROOT)).containsOnlyKeys("type");
    }
    String judge =
        """
        d = f[f.attrs['ref']]
        counts = [h5py.h5o.get_info(each.id).rc for each in (d, f['/'])]
        print(*f, d.name, d[:], len(d.attrs['big']), counts, f.attrs['new'].dtype, f.get('softer', getlink=True).path)
        del f['single']
        """;
    assertThat(python("'r+'", judge))
        .isEqualTo("far gone single softer type /single [9 2] 30000 [1, 1] >f4 /g");
  }

  @Test
  void whatCannotBeChangedIsRefusedAloneAndLeavesTheFileAsItWas() throws IOException {
    python(
        "'w'",
        """
        import hdf5plugin
        f['fine'] = [1]
        f.create_dataset('outside', (1,), 'i4', external=[('elsewhere', 0, 4)])
        layout = h5py.VirtualLayout((1,), 'i8')
        layout[:] = h5py.VirtualSource(f['fine'])
        f.create_virtual_dataset('virtual', layout)
        f.create_dataset('blosc', data=np.zeros(999, 'i4'), chunks=(900,), maxshape=(None,), **hdf5plugin.Blosc2())
        """);
    byte[] before = Files.readAllBytes(path());
    var reasons = Map.of("outside", "external", "virtual", "virtual", "blosc", "32026");
    try (ArrayFile file = ArrayFile.open(path(), WRITABLE)) {
      for (var reason : reasons.entrySet()) {
        Variable variable = file.variable(reason.getKey());
        Slab zero = Slab.of(new int[1]);
        assertThatThrownBy(() -> file.write(variable, Region.at(0).sized(1), zero), reason.getKey())
            .isInstanceOf(UnsupportedFeatureException.class)
            .hasMessageContainingAll("'" + variable.path() + "'", reason.getValue());
      }
      file.commit();
    }
    assertThat(path()).hasBinaryContent(before);
    try (ArrayFile file = ArrayFile.open(path(), WRITABLE)) {
      for (Variable variable : file.variables()) {
        file.define(variable, Attribute.of("seen", 1));
      }
      file.writeLong(file.variable("blosc"), 4, 1800);
    }
    assertThat(
            python(
                "'r'",
                "import hdf5plugin\nprint(sum(d.attrs['seen'] for d in f.values()), f['blosc'][-2:], f['virtual'][:])"))
        .isEqualTo("[4] [0 4] [1]");
  }

  @Test
  void ourFileStaysOursAfterH5pyAddsToItOrDies() throws IOException {
    Schema.Builder schema = Schema.builder();
    Variable v = schema.variable("v", INT32, schema.unlimited("t"));
    ArrayFile.create(path(), Hdf5.FORMAT, schema.build()).close();
    python("'r+'", "f['g/theirs'] = [1]");
    try (ArrayFile file = ArrayFile.open(path(), WRITABLE)) {
      file.rename(file.variable("g/theirs"), "ours");
      file.append().set(v, 4).commit();
    }
    python("'r+'", "f['g/later'] = [2]\nf.flush()\nos._exit(0)");
    byte[] before = Files.readAllBytes(path());
    assertThatThrownBy(() -> ArrayFile.open(path(), WRITABLE))
        .hasMessageContainingAll("open for writing", "h5clear -s --increment=0");
    assertThat(path()).hasBinaryContent(before);
    Tools.run("h5clear", "-s", "--increment=0", path()).ok();
    try (ArrayFile file = ArrayFile.open(path(), WRITABLE)) {
      file.append().set(v, 5).commit();
    }
    assertThat(python("'r'", "print(*f['g'], f['v'][:])")).isEqualTo("ours later [4 5]");
  }

  @Test
  void anAxisNamedInAnothersFileKeepsItsNameAndLeavesTheirScalesAlone() throws IOException {
    python(
        "'w'",
        "f['x'], f['d'] = [1, 2], [3, 4]\nf['x'].make_scale()\nf['d'].dims[0].attach_scale(f['x'])");
    Schema.Builder schema = Schema.builder();
    Variable v = schema.variable("v", INT32, schema.unlimited("x"));
    try (ArrayFile file = ArrayFile.open(path(), WRITABLE)) {
      file.define(schema.build());
    }
    for (int value = 1; value <= 3; value++) {
      try (ArrayFile file = ArrayFile.open(path(), WRITABLE)) {
        file.append().set(v, value).commit();
        assertThat(file.variable("v").dimensions()).isEqualTo(v.dimensions());
        assertThat(file.variable("d").dimensions()).containsExactly(Dimension.anonymous(2));
        assertThat(file.attributes(Group.ROOT)).isEmpty();
        assertThat(file.attributes(v)).isEmpty();
      }
    }
    assertThat(python("'r'", "print(f['v'][:], f['d'].dims[0][0][:])")).isEqualTo("[1 2 3] [1 2]");
  }

  @Test
  void jhdfReadsWhatWasConverted() throws IOException {
    python(
        "'w'",
        "f.create_dataset('g/d', data=np.arange(3, dtype='i4'), maxshape=(None,), chunks=(2,))");
    try (ArrayFile file = ArrayFile.open(path(), WRITABLE)) {
      Schema.Builder schema = Schema.builder().attribute(Group.ROOT, "title", 1);
      for (int i = 0; i < 20; i++) {
        schema.group("g/h" + i);
      }
      schema.group("top");
      file.define(schema.build());
      file.append().set(file.variable("g/d"), 3).commit();
      file.append().set(file.variable("g/d"), 4).commit();
      file.delete(file.group("g/h3"));
    }
    try (var file = new HdfFile(path())) {
      assertThat(file.getChildren()).containsOnlyKeys("g", "top");
      assertThat(((io.jhdf.api.Group) file.getChild("g")).getChildren()).hasSize(20);
      assertThat((int[]) file.getDatasetByPath("g/d").getData()).containsExactly(0, 1, 2, 3, 4);
      assertThat(file.getAttributes()).containsOnlyKeys("title");
    }
  }

  @Test
  void theClassicModelOfNetCdfIsKept() throws IOException {
    Tools.python(
        "import netCDF4, sys\nnetCDF4.Dataset(sys.argv[1], 'w', format='NETCDF4_CLASSIC').createDimension('t').group().close()",
        path());
    List<Consumer<Schema.Builder>> additions =
        List.of(s -> s.group("g"), s -> s.unlimited("u"), s -> s.variable("v", Primitive.UINT8));
    try (ArrayFile file = ArrayFile.open(path(), WRITABLE)) {
      for (var addition : additions) {
        Schema.Builder schema = Schema.builder();
        addition.accept(schema);
        assertThatThrownBy(() -> file.define(schema.build())).hasMessageContaining("classic model");
      }
      file.commit();
    }
  }
}
