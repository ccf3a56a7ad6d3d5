package io.hyperslab.tests.h5write;

import static io.hyperslab.pack.Primitive.CHAR;
import static io.hyperslab.pack.Primitive.FLOAT32;
import static io.hyperslab.pack.Primitive.FLOAT64;
import static io.hyperslab.pack.Primitive.INT32;
import static org.assertj.core.api.Assertions.assertThat;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.Batch;
import io.hyperslab.array.FileOptions;
import io.hyperslab.comm.Communicator;
import io.hyperslab.comm.Ranks;
import io.hyperslab.h5.Hdf5;
import io.hyperslab.h5.NetCdf4;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Encoding;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Variable;
import io.hyperslab.tests.support.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** netCDF-4 files, judged by netCDF-C through netCDF4-python and ncdump. */
@Tag("reference")
class NetCdf4WriteTest {
  private static final FileOptions WRITABLE = FileOptions.defaults().writable();
  private static final String IMPORTS = "import h5py, netCDF4, sys, xarray, numpy as np\n";

  /** Requires that every axis's scale is the linked dataset of its name, and knows its user. */
  private static final String SCALES =
      """
      def check_scales(path, short=()):
          with netCDF4.Dataset(path) as n, h5py.File(path) as f:
              groups = [n]
              for group in groups:
                  groups += group.groups.values()
                  for name, v in group.variables.items():
                      here = f[group.path]
                      d = here.get('_nc4_non_coord_' + name) or here[name]
                      assert d.shape == v.shape, name
                      for axis, dim in enumerate([] if d.is_scale else v.get_dims()):
                          scale = f[dim.group().path][dim.name]
                          assert d.dims[axis].values() == [scale], name
                          assert len(scale) == len(dim) or dim.name in short, (name, dim.name)
                          assert h5py.h5ds.is_attached(d.id, scale.id, axis), name
      """;

  @TempDir Path folder;

  private static Schema ocean() {
    Schema.Builder schema = Schema.builder();
    Dimension time = schema.unlimited("time");
    Dimension y = schema.dimension("y", 6);
    Dimension x = schema.dimension("x", 5);
    Dimension buoy = schema.unlimited("fleet/buoy");
    Encoding packed = Encoding.defaults().withDeflate(4).withShuffle().withFletcher32();
    Variable sst = schema.variable("sst", FLOAT32, packed.withChunk(Shape.of(2, 4, 4)), time, y, x);
    schema.attribute(sst, "units", "°C").attribute(sst, "empty", "").fillValue(sst, -9);
    schema.attribute(sst, "range", 0f, 40f).attribute(sst, "none", new int[0]);
    schema.variable("time", FLOAT64, time);
    schema.variable("count", INT32, time, x);
    schema.variable("x", INT32, y);
    schema.variable("y", CHAR, y, x);
    schema.variable("pi", FLOAT64, packed);
    schema.variable("fleet/depth", Primitive.UINT16, buoy, time);
    Variable name = schema.variable("fleet/name", new ValueType.VariableString(), packed, buoy);
    schema.attribute(name, Attribute.of(Attribute.FILL_VALUE, List.of("unnamed")));
    schema.attribute(Group.ROOT, Attribute.of("keywords", List.of("", "K", "m/s", "µm")));
    for (int i = 11; i > 0; i--) {
      schema.attribute(Group.ROOT, "a" + i, i);
    }
    return schema.build();
  }

  private static void record(Communicator world, ArrayFile file, int step) throws IOException {
    Region rows = Shape.of(1, 6, 5).block(Shape.of(1, world.size(), 1), world.rank());
    int first = 30 * step + 5 * (int) rows.start(1);
    int[] cells = IntStream.range(first, first + (int) rows.elementCount()).toArray();
    Batch batch = file.batch();
    batch.write(
        file.variable("sst"),
        Region.at(step, rows.start(1), 0).sized(1, rows.count(1), 5),
        Slab.of(cells));
    if (world.rank() == 0) {
      batch.write(file.variable("time"), Region.at(step).sized(1), Slab.of(new int[] {step}));
    }
    batch.completeAll();
    file.commit();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void netCdfReadsAppendsAndHandsBack(int rankCount) throws IOException {
    Path path = folder.resolve("océan 1:2.nc");
    Ranks.threads(rankCount)
        .run(world -> {
          try (ArrayFile file = ArrayFile.create(world, path, NetCdf4.FORMAT, ocean())) {
            for (int step = 0; step < 3; step++) {
              record(world, file, step);
            }
            int mine = world.rank() == rankCount - 1 ? 1 : 0;
            file.writeStrings(
                file.variable("fleet/name"),
                Region.at(1).sized(mine),
                Collections.nCopies(mine, "Ægir"));
            file.writeAll(
                file.variable("fleet/depth"),
                Region.at(2, 1).sized(mine, 1),
                Slab.of(new int[mine]));
            file.writeDouble(file.variable("pi"), 3.25);
          }
        });
    assertThat(Tools.run("ncdump", path).ok())
        .contains(
            "time = UNLIMITED ; // (3 currently)", "int x(y) ;", "char y(y, x) ;", "pi = 3.25 ;")
        .contains("ushort depth(buoy, time) ;", "name = _, \"Ægir\", _ ;", "sst:units = \"°C\" ;")
        .doesNotContain("phony", "DIMENSION_LIST", "_Netcdf4");
    String judge =
        """
        with netCDF4.Dataset(sys.argv[1]) as n:
            assert n.data_model == 'NETCDF4' and list(n.dimensions) == ['time', 'y', 'x']
            assert list(n.variables) == ['sst', 'time', 'count', 'x', 'y', 'pi']
            assert n.ncattrs() == ['keywords'] + ['a%d' % i for i in range(11, 0, -1)]
            assert n.keywords == ['', 'K', 'm/s', 'µm']
            sst = n['sst']
            assert (sst.empty, len(sst.none), sst._FillValue) == ('', 0, -9)
            assert sst.chunking() == [2, 4, 4] and sst[:].ravel().tolist() == list(range(90))
            assert [sst.filters()[k] for k in ('complevel', 'shuffle', 'fletcher32')] == [4, True, True]
            assert n['count'].shape == (3, 5) and n['count'][:].mask.all() and n['x'][:].mask.all()
            assert n['fleet/depth'][:].tolist() == [[None] * 3, [None] * 3, [None, 0, None]]
        check_scales(sys.argv[1])
        with xarray.open_dataset(sys.argv[1], drop_variables=['y']) as d:
            assert d.sst.sel(time=2).values[0, 0] == 60
        with netCDF4.Dataset(sys.argv[1], 'a') as n:
            n['sst'][3] = np.arange(90, 120).reshape(6, 5)
            n['time'][3] = 3
            n['fleet/name'][3] = 'Rán'
            n.a3 = 'changed'
            n['sst'].added = 1.5
        """;
    Tools.python(IMPORTS + SCALES + judge, path);
    Ranks.threads(4 - rankCount)
        .run(world -> {
          try (ArrayFile file = ArrayFile.open(world, path, WRITABLE)) {
            assertThat(file.length(file.dimension("time"))).isEqualTo(4);
            record(world, file, 4);
            Schema.Builder more = Schema.builder();
            more.variable("fleet/late", INT32, file.dimension("time"));
            file.define(more.attribute(Group.ROOT, "a4", "ours").build());
          }
        });
    String again =
        """
        with netCDF4.Dataset(sys.argv[1]) as n:
            assert n['sst'][:].ravel().tolist() == list(range(150)) and n['sst'].added == 1.5
            assert n['time'][:].tolist() == [0, 1, 2, 3, 4] and (n.a3, n.a4, n.a5) == ('changed', 'ours', 5)
            assert n['count'][:].mask.all() and n['fleet/late'][:].tolist() == [None] * 5
            assert n['fleet/name'][:].tolist() == ['unnamed', 'Ægir', 'unnamed', 'Rán']
        check_scales(sys.argv[1], ['buoy'])  # netCDF-C grew it, but grows no scale that has no values
        """;
    Tools.python(IMPORTS + SCALES + again, path);
  }

  @Test
  void scalesFollowLaterDefinitionsAndRenames() throws IOException {
    Path path = folder.resolve("a.nc");
    Schema.Builder schema = Schema.builder();
    Dimension t = schema.unlimited("t");
    Dimension x = schema.dimension("x", 2);
    Variable data = schema.variable("g/data", INT32, t, x);
    schema.variable("lon", INT32, x);
    schema.variable("z", INT32, x);
    try (ArrayFile file =
        ArrayFile.create(path, NetCdf4.FORMAT, schema.attribute(data, "old", 1).build())) {
      file.write(data, Region.at(0, 0).sized(2, 2), new int[] {1, 2, 3, 4});
      file.write(file.variable("lon"), Slab.of(new int[] {7, 8}));
    }
    var copies = new ArrayList<Path>();
    List<Change> changes =
        List.of(
            file ->
                file.define(
                    only(new Variable("t", ValueType.of(INT32), List.of(t), Encoding.defaults()))),
            file -> file.rename(file.variable("lon"), "x"),
            file -> file.rename(file.dimension("t"), "time"),
            file -> {
              Schema.Builder more = Schema.builder();
              more.dimension("z", 3);
              file.define(more.build());
            },
            file -> file.rename(file.group("g"), "h"),
            file -> file.renameAttribute(file.variable("h/data"), "old", "e\u0301"),
            file -> file.rename(file.variable("x"), "again"),
            file -> file.rename(file.dimension("x"), "again"));
    for (Change change : changes) {
      try (ArrayFile file = ArrayFile.open(path, WRITABLE)) {
        change.apply(file);
      }
      copies.add(Files.copy(path, folder.resolve(copies.size() + ".nc")));
    }
    String judge =
        """
        for path in sys.argv[1:]:
            check_scales(path)
        with netCDF4.Dataset(path, 'a') as n:
            assert {k: len(d) for k, d in n.dimensions.items()} == {'time': 2, 'again': 2, 'z': 3}
            assert {k: v.dimensions for k, v in n.variables.items()} == {'again': ('again',), 'z': ('again',), 't': ('time',)}
            assert n['h/data'][:].tolist() == [[1, 2], [3, 4]] and n['h/data'].ncattrs() == ['\\xe9']
            assert n['again'][:].tolist() == [7, 8]
            n.createVariable('theirs', 'i4', ('time', 'again'))[2] = [5, 6]
        """;
    Tools.python(IMPORTS + SCALES + judge, copies);
  }

  private interface Change {
    void apply(ArrayFile file) throws IOException;
  }

  private static Schema only(Variable variable) {
    Schema.Builder schema = Schema.builder();
    schema.add(variable);
    return schema.build();
  }

  @Test
  void plainScaleResolvesAfterSeveralCommits() throws IOException {
    Path path = folder.resolve("a.h5");
    Schema.Builder schema = Schema.builder();
    Dimension time = schema.unlimited("time");
    Variable level =
        schema.variable(
            "level",
            INT32,
            Encoding.defaults().withChunk(Shape.of(1, 2)),
            time,
            Dimension.anonymous(2));
    Variable clock = schema.variable("time", INT32, time);
    ArrayFile.create(path, Hdf5.FORMAT, schema.build()).close();
    for (int step = 0; step < 200; ) {
      try (ArrayFile file = ArrayFile.open(path, WRITABLE)) {
        for (int end = step + 50; step < end; step++) {
          file.write(level, Region.at(step, 0).sized(1, 2), new int[] {step, -step});
          file.writeLong(clock, 10L * step, step);
          file.define(clock, Attribute.of("note" + step, step));
          file.commit();
        }
      }
    }
    String judge =
        """
        with h5py.File(sys.argv[1]) as f:
            level, time = f['level'], f['time']
            assert list(f) == ['level', 'time'] and len(level.dims[1]) == 0
            assert level.dims[0].items() == [('time', time)] and h5py.h5ds.is_attached(level.id, time.id, 0)
            assert level.dims[0][0][:].tolist() == (10 * level[:, 0]).tolist() == list(range(0, 2000, 10))
        """;
    Tools.python(IMPORTS + judge, path);
  }

  @Test
  void aFileWrittenWithoutFillGrowsWithFillInNetCdf() throws IOException {
    Path path = folder.resolve("a.nc");
    Schema.Builder schema = Schema.builder();
    Variable a = schema.variable("a", INT32, schema.unlimited("t"));
    try (ArrayFile file =
        ArrayFile.create(
            path, NetCdf4.FORMAT, schema.build(), FileOptions.defaults().withoutFill())) {
      file.writeLong(a, 1, 0);
    }
    String judge =
        """
        with netCDF4.Dataset(sys.argv[1], 'a') as n:
            n['a'][2] = 3
            print(n['a'][:].tolist())
        """;
    assertThat(Tools.python(IMPORTS + judge, path)).isEqualToIgnoringWhitespace("[1, None, 3]");
  }
}
