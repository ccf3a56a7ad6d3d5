package io.hyperslab.tests.h5write;

import static io.hyperslab.pack.Primitive.FLOAT32;
import static io.hyperslab.pack.Primitive.FLOAT64;
import static io.hyperslab.pack.Primitive.INT16;
import static io.hyperslab.pack.Primitive.INT32;
import static java.nio.ByteOrder.BIG_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.FileOptions;
import io.hyperslab.h5.Hdf5;
import io.hyperslab.h5.NetCdf4;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Encoding;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Numbers;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.StoredForm;
import io.hyperslab.schema.StoredForm.CharacterSet;
import io.hyperslab.schema.StoredForm.Padding;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Values;
import io.hyperslab.schema.Variable;
import io.hyperslab.tests.support.Tools;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Types, links and stored forms, written for h5py and netCDF-C and taken over from them. */
@Tag("reference")
class TypesJudgedTest {
  private static final StoredForm PLAIN = StoredForm.defaults();
  private static final FileOptions WRITABLE = FileOptions.defaults().writable();
  private static final Region TWO = Region.at(0).sized(2);

  @TempDir Path folder;

  private static Values.Texts texts(String... strings) {
    return new Values.Texts(List.of(strings));
  }

  private static Numbers ints(int... values) {
    return Numbers.of(Slab.of(values));
  }

  private static String python(String source, Object... paths) throws IOException {
    return Tools.python("import sys, h5py, netCDF4, numpy as np\n" + source, paths).strip();
  }

  /** Copies through nothing but the exact schema and the values. */
  private Path copy(Path source) throws IOException {
    Path target = folder.resolve("copy");
    try (ArrayFile in = ArrayFile.open(source);
        ArrayFile out =
            ArrayFile.create(
                target, in.format(), in.exactSchema(), FileOptions.defaults().replacing())) {
      for (Variable variable : in.variables()) {
        Region all = in.shape(variable).whole();
        if (in.storedBytes(variable) > 0) {
          out.writeValues(variable, all, in.readValues(variable, all));
        }
      }
    }
    return target;
  }

  @Test
  void h5pyReadsAndChangesWhatWeDefine() throws IOException {
    var schema = Schema.builder().userBlock("x".repeat(513).getBytes(StandardCharsets.US_ASCII));
    ValueType pair =
        schema.type(
            "pair",
            ValueType.Compound.builder()
                .add("n", INT32)
                .add("to", new ValueType.Reference())
                .build());
    Variable pairs = schema.variable("pairs", pair, Dimension.anonymous(2));
    schema.storedForm("pairs", PLAIN.withNamedType("pair"));
    Variable big =
        schema.variable("g/big", FLOAT64, Encoding.defaults().withChunk(Shape.of(4)), Shape.of(2));
    schema.storedForm(
        "g/big", PLAIN.withByteOrder(BIG_ENDIAN).withMaximum(Shape.of(6)).withFillValue(ints(-1)));
    Variable flags = schema.variable("flags", ValueType.bool(), Dimension.anonymous(2));
    schema.storedForm("flags", PLAIN.compact());
    Variable names = schema.variable("names", new ValueType.FixedString(4), Dimension.anonymous(2));
    schema.storedForm("names", PLAIN.withStrings(Padding.SPACE_PADDED, CharacterSet.ASCII));
    schema.hardLink("twin", big);
    schema.softLink("g/soft", "big");
    schema.externalLink("far", "other.h5", "/there");
    schema
        .attribute(Group.ROOT, "title", "20 µm")
        .attribute(Group.ROOT, Attribute.of("done", true));
    schema.attribute("/", Attribute.of("nothing", new int[0]), PLAIN.withNullSpace());
    Path path = folder.resolve("a.h5");
    try (ArrayFile file = ArrayFile.create(path, Hdf5.FORMAT, schema.build())) {
      file.writeValues(
          pairs, TWO, Values.Records.of("n", ints(1, 2)).with("to", texts("/flags", "")));
      file.write(big, TWO, new double[] {0.5, 1.5});
      file.writeBooleans(flags, TWO, true, false);
      file.writeStrings(names, TWO, List.of("ab", "cdef"));
    }
    String judge =
        """
        with h5py.File(sys.argv[1], 'r+') as f:
            print(f.userblock_size, *f, *map(repr, f.attrs.values()))
            print(f['pairs'].id.get_type().committed(), f[f['pairs'][0]['to']].name, bool(f['pairs'][1]['to']))
            print(f['flags'][:], f['flags'].id.get_create_plist().get_layout(), f['names'][:], f['names'].id.get_type().get_strpad())
            print(f['twin'] == f['g/soft'], f['twin'].dtype, f.get('far', getlink=True).filename)
            f['twin'].resize((3,))
            del f['pair'], f['g']
            f['junk'] = np.ones(999)
        with h5py.File(sys.argv[1]) as f:
            print(f['twin'][:], f['pairs']['n'])
        """;
    assertThat(python(judge, path))
        .isEqualTo(
            """
            1024 pair pairs g flags names twin far '20 µm' np.True_ Empty(dtype=dtype('int32'))
            True /flags False
            [ True False] 0 [b'ab' b'cdef'] 2
            True >f8 other.h5
            [ 0.5  1.5 -1. ] [1 2]\
            """);
    assertThat(Tools.run("h5dump", path).ok()).contains("\"ab  \"");
    try (ArrayFile file = ArrayFile.open(path)) {
      assertThat(file.attribute(Group.ROOT, "title")).contains(Attribute.of("title", "20 µm"));
    }
  }

  @Test
  void anExactSchemaShowsH5pyTheSameFile() throws IOException {
    Path source = folder.resolve("a.h5");
    python(
        """
        with h5py.File(sys.argv[1], 'w', userblock_size=512) as f:
            f['t'] = np.dtype([('a', '>i2'), ('b', '<f8'), ('c', 'S3')], align=True)
            f['t'].attrs['about'] = 'a type'
            f.create_dataset('mixed', data=np.array([(1, 2.5, b'x')], f['t'].dtype), dtype=f['t'])
            f.attrs.create('typed', f['mixed'][0], dtype=f['t'])
            g = f.create_group('g', track_order=True)
            g['z'], g['a'], g['loop'], g['soft'] = [1], [True], f['/'], h5py.SoftLink('z')
            g['far'] = h5py.ExternalLink('a:b.h5', '/x')
            f['empty'] = h5py.Empty('f4')
            f.create_dataset('refs', data=[g.ref, f['t'].ref], dtype=h5py.ref_dtype)
            f.create_dataset('words', data=['a', 'µ'], dtype=h5py.string_dtype(), fillvalue='?', compression='gzip')
            f.create_dataset('huge', (2**40,), 'i1', chunks=(9,), fillvalue=3)
            f.create_dataset('grows', data=[[1, 2]], maxshape=(None, 7), chunks=(3, 5))
            f['x'] = [1.0]
            f['x'].make_scale('x')
            f['grows'].dims[0].attach_scale(f['x'])
            odd = h5py.h5t.STD_I32BE.copy()
            odd.set_precision(20)
            odd.set_size(3)
            h5py.Dataset(h5py.h5d.create(f.id, b'odd', odd, h5py.h5s.create_simple((2,)))).id.write(h5py.h5s.ALL, h5py.h5s.ALL, np.array([-5, 9]))
            for i in range(12):
                f.attrs['a%d' % -i] = [np.bytes_('ab'), 'µ', h5py.Empty('S1'), np.eye(2, dtype='>f2'), np.longdouble(1), 1j][i % 6]
        """,
        source);
    Path target = copy(source);
    String judge =
        """
        def view(path):
            f = h5py.File(path)
            def kind(id):
                return id.get_type().committed(), id.get_type().encode(), id.shape
            def one(name, o):
                lines.append((name, h5py.h5o.get_info(o.id).rc, [(a, kind(o.attrs.get_id(a))) for a in o.attrs]))
                if isinstance(o, h5py.Group):
                    lines.append([(n, repr(o.get(n, getlink=True)).split(' object')[0]) for n in o])
                if isinstance(o, h5py.Dataset):
                    lines.append((kind(o.id), o.maxshape, o.chunks, o.compression, name == 'odd' or repr(o.fillvalue)))
            lines = [f.userblock_size]
            one('/', f['/'])
            f.visititems(one)
            odd = np.zeros(2, 'i8')
            f['odd'].id.read(h5py.h5s.ALL, h5py.h5s.ALL, odd)
            values = [repr(f[name][()]) for name in ('mixed', 'words', 'grows', 'g/a', 'empty')]
            return lines, values, repr([*f.attrs.values()]), [f[r].name for r in f['refs']], f['huge'][-1], [*odd], f['grows'].dims[0][0].name
        source, copy = map(view, sys.argv[1:])
        for left, right in zip([*source[0], *source[1:]], [*copy[0], *copy[1:]], strict=True):
            assert left == right, (left, right)
        print(copy[3], copy[4])
        """;
    assertThat(python(judge, source, target)).isEqualTo("['/g', '/t'] 3");
    assertThat(Files.size(target)).isLessThan(100_000);
  }

  @Test
  void anExactSchemaShowsNcdumpTheSameFile() throws IOException {
    String types =
        """
        netcdf a {
        types:
          ubyte enum sky {clear = 0, fog = 7};
          opaque(3) blob;
          int(*) list;
          compound inner {short n; sky s;};
          compound outer {char name(4); inner in; double xy(2); string note; list more;};
        dimensions: t = UNLIMITED; x = 2;
        variables:
          sky s(x); s:_FillValue = fog;
          blob b(x);
          list l(t); l:_FillValue = {-1};
          outer o(x); inner o:first = {1, fog};
          int big(t, x); big:_Endianness = "big"; big:_ChunkSizes = 4, 1; big:_DeflateLevel = 2;
          float raw(x); raw:_NoFill = "true"; raw:text = "a\\000b"; raw:none = "";
          short small(x); small:_Storage = "compact";
          string words(x);
        data:
          s = clear, _; b = 0X010203, 0X040506; l = {1, 2}, _; big = 1, 2, 3, 4;
          o = {{"ab"}, {1, fog}, {1, 2}, "n", {3}}, {{"cdef"}, {2, clear}, {3, 4}, "m", {4, 5}};
          raw = 1, 2; small = 5, 6; words = "a", _;
        group: g { variables: inner i(x); data: i = {1, fog}, {2, clear}; }
        }
        """;
    String classic =
        """
        netcdf a { dimensions: t = UNLIMITED; variables: char c(t); :_Format = "netCDF-4 classic model"; data: c = "ab"; }
        """;
    for (String cdl : List.of(types, classic)) {
      Path source = folder.resolve("a.nc");
      Path text = Files.writeString(folder.resolve("a.cdl"), cdl);
      Tools.run("ncgen", "-k", cdl.equals(classic) ? "nc7" : "nc4", "-o", source, text).ok();
      assertThat(ncdump(copy(source), "-s")).isEqualTo(ncdump(source, "-s"));
    }
    try (ArrayFile file = ArrayFile.open(folder.resolve("copy"))) {
      assertThat(file.isClassicModel()).isTrue();
    }
  }

  private static String ncdump(Path path, String flag) throws IOException {
    return Tools.run("ncdump", flag, "-n", "a", path)
        .ok()
        .replaceAll(".*(_NCProperties|_SuperblockVersion).*\n", "");
  }

  @Test
  void netCdfReadsAndAppendsToTypesThatWeName() throws IOException {
    var schema = Schema.builder();
    Dimension t = schema.unlimited("t");
    ValueType place = ValueType.Compound.builder().add("x", FLOAT32).add("y", INT16).build();
    ValueType site =
        ValueType.Compound.builder()
            .add("name", new ValueType.FixedString(4))
            .add("at", place)
            .build();
    Variable sites = schema.variable("sites", schema.type("site", site), t);
    Variable flags = schema.variable("g/flags", ValueType.bool(), t);
    Variable lists = schema.variable("lists", new ValueType.Sequence(ValueType.of(INT32)), t);
    schema.attribute(lists, "CLASS", "IMAGE").attribute(Group.ROOT, Attribute.of("done", true));
    schema.attribute(Group.ROOT, Attribute.of("CLASS", List.of("GROUP")));
    Path path = folder.resolve("a.nc");
    try (ArrayFile file = ArrayFile.create(path, NetCdf4.FORMAT, schema.build())) {
      Values at = Values.Records.of("x", ints(1, 2)).with("y", ints(3, 4));
      file.writeValues(sites, TWO, Values.Records.of("name", texts("ab", "cdef")).with("at", at));
      file.writeBooleans(flags, TWO, true, false);
      file.writeValues(lists, TWO, new Values.Sequences(List.of(ints(), ints(5, 6))));
    }
    try (ArrayFile file = ArrayFile.open(path, WRITABLE)) {
      var more = Schema.builder();
      more.variable("g/home", place);
      more.variable("blob", new ValueType.Opaque(2, ""));
      file.define(more.build());
      assertThat(file.types(Group.ROOT))
          .containsOnlyKeys("at_t", "site", "lists_t", "bool_t", "blob_t");
    }
    assertThat(ncdump(path, "-s"))
        .contains(
            "char name(4) ;",
            "at_t at ;",
            "site sites(t) ;",
            "at_t home ;",
            "opaque(2) blob_t ;",
            "bool_t :done = TRUE ;",
            "{{\"ab\"}, {1, 3}}, {{\"cdef\"}, {2, 4}}",
            "flags = TRUE, FALSE ;",
            "lists = {}, {5, 6} ;")
        .doesNotContain("_NoFill");
    String judge =
        """
        with netCDF4.Dataset(sys.argv[1], 'a') as d:
            d['lists'][2] = np.array([7], 'i4')
            d['g/flags'][2] = 1
        print(h5py.File(sys.argv[1])['lists'].attrs['CLASS'])
        """;
    assertThat(python(judge, path)).isEqualTo("b'IMAGE'");
    try (ArrayFile file = ArrayFile.open(path)) {
      Region last = Region.at(2).sized(1);
      assertThat(file.readValues(lists, last)).isEqualTo(new Values.Sequences(List.of(ints(7))));
      assertThat(file.readBooleans(flags, last)).containsExactly(true);
    }
  }

  @Test
  void netCdfSurvivesTheFillValueOfFixedStrings() throws IOException {
    var schema = Schema.builder();
    Variable v =
        schema.variable(
            "v",
            new ValueType.FixedString(9),
            Encoding.defaults().withChunk(Shape.of(1)),
            schema.unlimited("t"));
    schema.attribute(v, Attribute.FILL_VALUE, "missing");
    Path path = folder.resolve("a.nc");
    for (int record : List.of(1, 3)) {
      try (ArrayFile file = ArrayFile.openOrCreate(path, NetCdf4.FORMAT, schema.build())) {
        file.writeStrings(v, Region.at(record).sized(1), List.of("a"));
      }
    }
    assertThat(ncdump(path, "-h")).contains("v:_FillValue = \"missing\"");
    assertThat(
            python(
                "netCDF4.Dataset(sys.argv[1]).close()\nprint(h5py.File(sys.argv[1])['v'][:])",
                path))
        .isEqualTo("[b'missing' b'a' b'missing' b'a']");
  }

  @Test
  void anotherWritersScalesAreDimensionsThatChangeNoShape() throws IOException {
    Path path = folder.resolve("a.h5");
    python(
        """
        with h5py.File(sys.argv[1], 'w') as f:
            f['x'] = [1.0, 2.0]
            f.create_dataset('t', data=[1, 2, 3], maxshape=(None,))
            v = f.create_dataset('g/v', data=[[3, 4]], maxshape=(None, 2))
            v.attrs['units'] = np.bytes_('K')
            for axis, name in enumerate('tx'):
                f[name].make_scale(name)
                v.dims[axis].attach_scale(f[name])
        """,
        path);
    assertThat(ncdump(path, "-h"))
        .contains("t = UNLIMITED ; // (3 currently)", "v(t, x)")
        .doesNotContain("CLASS");
    try (ArrayFile file = ArrayFile.open(path)) {
      Variable v = file.variable("g/v");
      assertThat(file.format()).isEqualTo(Hdf5.FORMAT);
      assertThat(v.dimensions()).containsExactly(file.dimension("t"), file.dimension("x"));
      assertThat(file.length(file.dimension("t"))).isEqualTo(3);
      assertThat(file.shape(v)).isEqualTo(Shape.of(1, 2));
      assertThat(file.attributes(v)).extracting(Attribute::name).containsExactly("units");
      assertThat(file.attribute(file.variable("x"), "NAME").orElseThrow().text()).isEqualTo("x");
    }
    try (ArrayFile file = ArrayFile.open(path, WRITABLE)) {
      file.rename(file.variable("x"), "y");
    }
    try (ArrayFile file = ArrayFile.open(path)) {
      assertThat(file.variable("g/v").dimensions().getLast().name()).isEqualTo("y");
    }
  }
}
