package io.hyperslab.tests.h5write;

import static io.hyperslab.pack.Primitive.INT16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.hyperslab.RangeException;
import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.FileOptions;
import io.hyperslab.h5.Hdf5;
import io.hyperslab.h5.NetCdf4;
import io.hyperslab.h5.disk.Lookup3;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Encoding;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Numbers;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Values;
import io.hyperslab.schema.Variable;
import io.hyperslab.tests.support.Tools;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Types, sizes and counts at which the stored form changes, judged by h5py. */
@Tag("reference")
class StoredFormsTest {
  @TempDir Path folder;

  private static Numbers shorts(int... values) throws RangeException {
    return Numbers.of(Slab.of(values)).as(INT16);
  }

  @Test
  void everyKindOfType() throws IOException {
    var columns = new LinkedHashMap<String, Values>();
    columns.put("name", new Values.Texts(List.of("", "x".repeat(9000))));
    columns.put("pair", shorts(1, 2, 3, 4));
    var members =
        List.of(
            new ValueType.Member("name", 0, new ValueType.VariableString()),
            new ValueType.Member(
                "pair", 16, new ValueType.FixedArray(Shape.of(2), ValueType.of(INT16))));
    var data = new LinkedHashMap<ValueType, Values>();
    data.put(new ValueType.Compound(members, 24), new Values.Records(columns));
    data.put(
        new ValueType.Enumeration(INT16, new TreeMap<>(Map.of("NO", -1L, "YES", 7L))),
        shorts(7, -1));
    data.put(
        new ValueType.Sequence(ValueType.of(INT16)),
        new Values.Sequences(List.of(shorts(), shorts(5, 6))));
    data.put(new ValueType.Opaque(2, "tag"), Numbers.of(Slab.of(new byte[] {1, 2, 3, 4})));
    data.put(new ValueType.BitField(Primitive.UINT16), shorts(1, 258).as(Primitive.UINT16));
    Path path = folder.resolve("a.h5");
    ArrayFile.create(path, Hdf5.FORMAT, Schema.builder().build()).close();
    int number = 0;
    for (var each : data.entrySet()) {
      try (ArrayFile file = ArrayFile.open(path, FileOptions.defaults().writable())) {
        Schema.Builder schema = Schema.builder();
        Variable variable =
            schema.variable("v" + number++, each.getKey(), Dimension.anonymousUnlimited());
        file.define(
            schema
                .attribute(
                    variable, new Attribute("same", each.getKey(), Shape.of(2), each.getValue()))
                .build());
        file.writeValues(variable, Region.at(0).sized(2), each.getValue());
        assertThat(file.readValues(variable, Region.at(0).sized(2))).isEqualTo(each.getValue());
      }
    }
    String judge =
        """
        import h5py, sys
        with h5py.File(sys.argv[1]) as f:
            for get in (lambda name: f[name][:]), (lambda name: f[name].attrs['same']):
                assert [len(s) for s in get('v0')['name']] == [0, 9000] and get('v0')['pair'].tolist() == [[1, 2], [3, 4]]
                assert get('v1').tolist() == [7, -1] and h5py.check_enum_dtype(f['v1'].dtype) == {'NO': -1, 'YES': 7}
                assert [list(s) for s in get('v2')] == [[], [5, 6]] and get('v4').tolist() == [1, 258]
            assert f['v3'].id.get_type().get_tag() == b'tag' and f['v3'].id.read_direct_chunk((0,))[1][:4] == bytes([1, 2, 3, 4])
        """;
    Tools.python(judge, path);
    assertThat(Tools.run("h5dump", path).ok()).contains("01:02, 03:04");
  }

  @Test
  void largeAttributesManyChunksAndCollidingNames() throws IOException {
    Path path = folder.resolve("a.h5");
    Schema.Builder schema = Schema.builder();
    schema.attribute(Group.ROOT, Attribute.of("units", List.of("", "K", "m/s", "µm")));
    schema.attribute(Group.ROOT, "big", IntStream.range(0, 1 << 20).toArray());
    schema.attribute(Group.ROOT, "text", "é".repeat(70_000)).attribute(Group.ROOT, "empty", "");
    Encoding single = Encoding.defaults().withChunk(Shape.of(1));
    for (int count : List.of(1024, 1025, 30_000)) {
      schema.variable("plain" + count, Primitive.INT32, single, Shape.of(count));
      schema.variable("packed" + count, Primitive.INT32, single.withDeflate(1), Shape.of(count));
    }
    schema.variable(
        "wide", Primitive.INT32, Encoding.defaults().withChunk(Shape.of(65_536)), Shape.of(70_000));
    List<String> colliding = collidingNames();
    Group crowd = schema.group("crowd");
    for (String name :
        Stream.concat(colliding.stream(), IntStream.range(0, 5000).mapToObj(i -> "g" + i))
            .toList()) {
      schema.attribute(crowd, name, name).group(crowd.resolve(name));
    }
    try (ArrayFile file = ArrayFile.create(path, Hdf5.FORMAT, schema.build())) {
      for (Variable variable : file.variables(Group.ROOT)) {
        file.write(
            variable, Slab.of(IntStream.range(0, (int) file.shape(variable).length(0)).toArray()));
      }
    }
    String judge =
        """
        import h5py, sys, numpy as np
        with h5py.File(sys.argv[1], 'r+') as f:
            assert f.attrs['units'].tolist() == ['', 'K', 'm/s', 'µm'] and f.attrs['empty'] == ''
            assert (f.attrs['big'] == np.arange(1 << 20)).all() and f.attrs['text'] == 'é' * 70000
            crowd = f['crowd']
            assert len(f) == 8 and all((d[:] == np.arange(len(d))).all() for d in f.values() if d != crowd)
            assert all(name in crowd and crowd.attrs[name] == name for name in sys.argv[2:] + list(crowd))
            for i in range(4990):
                del crowd['g%d' % i]
            f['packed30000'][::7] = 0
            print(len(crowd), f['packed30000'][6:9])
        """;
    assertThat(Tools.python(judge, path, colliding)).isEqualToIgnoringWhitespace("16 [6 0 8]");
  }

  @Test
  void theLibraryEmptiesTreesThatGrewInOrder() throws IOException {
    Path path = folder.resolve("a.nc");
    int count = 1234;
    Schema.Builder schema = Schema.builder();
    Encoding single = Encoding.defaults().withChunk(Shape.of(1));
    Variable series = schema.variable("series", Primitive.INT32, single, schema.unlimited("time"));
    Group crowd = schema.group("crowd");
    for (int i = 0; i < count; i++) {
      schema.attribute(crowd, "n" + i, i).group(crowd.resolve("n" + i));
    }
    try (ArrayFile file = ArrayFile.create(path, NetCdf4.FORMAT, schema.build())) {
      file.write(series, Region.at(0).sized(count), IntStream.range(0, count).toArray());
    }
    String judge =
        """
        import h5py, sys
        with h5py.File(sys.argv[1], 'r+') as f:
            crowd, series = f['crowd'], f['series']
            for i in range(len(series) - 1, 1, -1):
                series.resize((i,))
                del crowd['n%d' % i], crowd.attrs['n%d' % i]
        with h5py.File(sys.argv[1]) as f:
            print(*f['crowd'], *f['crowd'].attrs, f['series'][:])
        """;
    assertThat(Tools.python(judge, path)).isEqualToIgnoringWhitespace("n0 n1 n0 n1 [0 1]");
  }

  /** Returns three pairs of names whose hashes in a group's index are equal. */
  private static List<String> collidingNames() {
    var byHash = new HashMap<Integer, String>();
    var names = new ArrayList<String>();
    for (int i = 0; names.size() < 6; i++) {
      String name = "n" + i;
      String earlier = byHash.put(Lookup3.hash(name.getBytes(UTF_8)), name);
      if (earlier != null) {
        names.addAll(List.of(name, earlier));
      }
    }
    return names;
  }
}
