package io.hyperslab.tests.copy;

import static io.hyperslab.pack.Primitive.FLOAT32;
import static io.hyperslab.pack.Primitive.FLOAT64;
import static io.hyperslab.pack.Primitive.INT64;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.FileOptions;
import io.hyperslab.cdf.Cdf;
import io.hyperslab.comm.Ranks;
import io.hyperslab.h5.Hdf5;
import io.hyperslab.h5.NetCdf4;
import io.hyperslab.pack.Shape;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Encoding;
import io.hyperslab.schema.Filter;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Numbers;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.StoredForm;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Variable;
import io.hyperslab.tests.support.Cli;
import io.hyperslab.tests.support.Tools;
import io.hyperslab.tools.Copier;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Picking, cutting, joining and leaving out, through the library and the command. */
class SubsetTest {
  private Path folder;
  private Path source;
  private Path target;

  @BeforeEach
  void writeSource(@TempDir Path temporary) throws IOException {
    folder = temporary;
    source = write("a.nc", "days since 2001-01-01");
    target = folder.resolve("out.nc");
  }

  /** Six days on a globe of 5 by 8 points, whose latitudes fall. */
  private Path write(String name, String timeUnits) throws IOException {
    var schema = Schema.builder();
    Dimension time = schema.unlimited("time");
    Dimension lat = schema.dimension("lat", 5);
    Dimension lon = schema.dimension("lon", 8);
    schema.attribute(schema.variable("time", FLOAT64, time), "units", timeUnits);
    schema.attribute(schema.variable("lat", FLOAT32, lat), "units", "degrees_north");
    Variable east = schema.variable("lon", FLOAT32, lon);
    schema.attribute(east, "units", "degrees_east").attribute(east, "bounds", "lon_bnds");
    schema.attribute(east, "valid_range", 0f, 360f);
    schema.variable("lon_bnds", FLOAT32, lon, schema.dimension("ends", 2));
    Encoding maps = Encoding.defaults().withChunk(Shape.of(1, 5, 8)).withDeflate(1);
    Variable tas = schema.variable("tas", FLOAT32, maps, time, lat, lon);
    schema.attribute(tas, "coordinates", "height").attribute(tas, "grid_mapping", "crs: lat lon");
    schema.variable("height", FLOAT64);
    schema.variable("crs", FLOAT32);
    schema.attribute(schema.variable("pr", FLOAT32, time), "missing_value", -999.9f);
    schema.variable("one/id", INT64, schema.dimension("one/n", 2));
    schema.variable("two/id", INT64, schema.dimension("two/n", 3));
    schema.attribute(Group.ROOT, "title", "six days");
    Path path = folder.resolve(name);
    try (ArrayFile file = ArrayFile.create(path, NetCdf4.FORMAT, schema.build())) {
      write(file, "time", 6, i -> i + 0.5);
      write(file, "lat", 5, i -> 60.1 - 30 * i);
      write(file, "lon", 8, i -> 45 * i);
      write(file, "lon_bnds", 16, i -> 45 * (i / 2 + i % 2) - 22.5);
      write(file, "tas", 240, i -> i);
      write(file, "pr", 6, _ -> -999.9);
    }
    return path;
  }

  private static void write(ArrayFile file, String name, int count, IntToDoubleFunction value)
      throws IOException {
    file.write(file.variable(name), IntStream.range(0, count).mapToDouble(value).toArray());
  }

  private ArrayFile copy(Copier copier) throws IOException {
    copier.withOptions(FileOptions.defaults().replacing()).copy(source, target);
    return ArrayFile.open(target);
  }

  @Test
  void aVariableBringsWhatLocatesItAndNothingElse() throws IOException {
    try (ArrayFile file = copy(Copier.sameFormat().withVariables("tas", "two"))) {
      assertThat(file.variables())
          .extracting(Variable::path)
          .containsExactly(
              "/time", "/lat", "/lon", "/lon_bnds", "/tas", "/height", "/crs", "/two/id");
      assertThat(file.attributes(Group.ROOT)).extracting(Attribute::text).contains("six days");
    }
    try (ArrayFile file = copy(Copier.to(Cdf.V1).withVariables("pr"))) {
      assertThat(file.dimensions(Group.ROOT)).extracting(Dimension::name).containsExactly("time");
    }
  }

  @Test
  void aBoxAcrossTheSeamHasRisingLongitudes() throws IOException {
    Copier copier =
        Copier.sameFormat()
            .withSelection("lon", "-100..50")
            .withSelection("lat", "-1..31")
            .withSelection("time", "2001-01-02");
    for (int ranks = 1; ranks <= 2; ranks++) {
      Path path = folder.resolve("box" + ranks);
      Ranks.threads(ranks).run(world -> copier.copy(world, source, path));
      try (ArrayFile file = ArrayFile.open(path)) {
        assertThat(file.readDecoded(file.variable("lon"))).containsExactly(-90, -45, 0, 45);
        assertThat(file.readDoubles("lon_bnds"))
            .containsExactly(-112.5, -67.5, -67.5, -22.5, -22.5, 22.5, 22.5, 67.5);
        assertThat(file.readDoubles("tas")).containsExactly(54, 55, 48, 49, 62, 63, 56, 57);
        assertThat(file.dimension("time").isUnlimited()).isTrue();
      }
    }
  }

  @Test
  void roundingSparesCoordinatesAndMissingValues() throws IOException {
    try (ArrayFile file = copy(Copier.sameFormat().withBitRound(3))) {
      assertThat(file.readDoubles("tas")).contains(15, 16, 18).doesNotContain(17);
      assertThat(file.variable("tas").encoding().bitRound()).hasValue(3);
      assertThat(file.readDoubles("lat")[0]).isEqualTo(60.1f);
      assertThat(file.readDoubles("lon_bnds")[1]).isEqualTo(22.5);
      assertThat(file.readDecoded(file.variable("pr"))[0]).isNaN();
    }
    Path again = folder.resolve("again.nc");
    Copier.sameFormat().withBitRound(10).copy(target, again);
    try (ArrayFile file = ArrayFile.open(again)) {
      assertThat(file.variable("tas").encoding().bitRound()).hasValue(3);
    }
  }

  @Test
  void boundsComeAlongUnroundedHoweverTheyAreNamed() throws IOException {
    for (String naming : List.of("edges", "./edges", "edges\0stale")) {
      var schema = Schema.builder();
      Dimension n = schema.dimension("n", 1);
      schema.attribute(schema.variable("n", FLOAT32, n), "bounds", naming);
      Variable edges = schema.variable("edges", FLOAT32, n, schema.dimension("ends", 2));
      source = folder.resolve(naming.length() + ".nc");
      try (ArrayFile file = ArrayFile.create(source, NetCdf4.FORMAT, schema.build())) {
        file.write(edges, new float[] {17, 19});
      }
      try (ArrayFile file = copy(Copier.sameFormat().withVariables("n").withBitRound(1))) {
        assertThat(file.readDoubles("edges")).as(naming).containsExactly(17, 19);
      }
    }
  }

  @Test
  void roundingSparesTheFillValueOfAVariableThatIsNotFilled() throws IOException {
    var schema = Schema.builder();
    Encoding unfilled = Encoding.defaults().withoutFill().withChunk(Shape.of(2));
    Variable tas = schema.variable("tas", FLOAT32, unfilled, schema.dimension("n", 2));
    schema.attribute(tas, "_FillValue", -9e33f).attribute(tas, "missing_value", -9e33f);
    source = folder.resolve("unfilled.nc");
    try (ArrayFile file = ArrayFile.create(source, NetCdf4.FORMAT, schema.build())) {
      file.write(tas, new float[] {1.2345f, -9e33f});
    }
    Copier same = Copier.sameFormat();
    for (Copier copier : List.of(same, same.withVariables("tas"), Copier.to(Hdf5.FORMAT))) {
      try (ArrayFile file = copy(copier.withBitRound(4))) {
        assertThat(file.readDoubles("tas")).containsExactly(1.25, -9e33f);
      }
    }
  }

  @Test
  void roundingSparesBothFillValuesOfPlainHdf5() throws IOException {
    var schema = Schema.builder();
    Variable both = schema.variable("both", FLOAT32, Dimension.anonymous(3));
    schema.attribute(both, "_FillValue", -999.9f);
    schema.storedForm(
        both.path(),
        StoredForm.defaults().withFillValue(Numbers.of(Slab.of(new float[] {-77.7f}))));
    source = folder.resolve("both.h5");
    try (ArrayFile file = ArrayFile.create(source, Hdf5.FORMAT, schema.build())) {
      file.write(both, new float[] {1.2345f, -999.9f, -77.7f});
    }
    try (ArrayFile file = copy(Copier.sameFormat().withBitRound(4))) {
      assertThat(file.readDoubles("both")).containsExactly(1.25, -999.9f, -77.7f);
    }
    try (ArrayFile file = copy(Copier.to(NetCdf4.FORMAT).withBitRound(4))) {
      assertThat(file.readDoubles("both")).endsWith(-999.9f, -77.7f);
    }
  }

  @Test
  void roundingCarriesNoValueOutOfItsValidRange() throws IOException {
    var schema = Schema.builder();
    Dimension n = schema.dimension("n", 2);
    schema.attribute(schema.variable("high", FLOAT32, n), "valid_range", 0f, 350f);
    schema.attribute(schema.variable("low", FLOAT32, n), "valid_min", 1.01f);
    schema.attribute(schema.variable("wide", FLOAT32, n), "valid_range", 0f, 512f);
    schema.attribute(schema.variable("all", FLOAT32, n), "valid_max", Float.MAX_VALUE);
    schema.attribute(schema.variable("spelt", FLOAT32, n), "valid_max", "350");
    source = folder.resolve("ranges.nc");
    try (ArrayFile file = ArrayFile.create(source, NetCdf4.FORMAT, schema.build())) {
      for (String name : List.of("high", "low", "wide", "all", "spelt")) {
        file.write(file.variable(name), new float[] {1.02f, 349});
      }
    }
    try (ArrayFile file = copy(Copier.sameFormat().withBitRound(4))) {
      assertThat(file.readDoubles("high")).containsExactly(1.02f, 349);
      assertThat(file.readDecoded(file.variable("spelt"))).containsExactly(1.02f, 349);
      assertThat(file.readDoubles("low")).containsExactly(1.02f, 349);
      assertThat(file.readDoubles("wide")).containsExactly(1, 352);
      assertThat(file.readDoubles("all")).containsExactly(1, 352);
    }
  }

  @Test
  void aWrongChoiceSaysWhyAndLeavesNothing() {
    Copier plain = Copier.sameFormat();
    Map.of(
            plain.withVariables("tsa"), "did you mean 'tas'?",
            plain.withVariables("id"), "/one/id, /two/id",
            plain.withChunk("tiem", 2), "did you mean 'time'?",
            plain.withSlice("n", 0, 1, 1), "/one/n, /two/n",
            plain.withSlice("lat", 5, 9, 1), "has 5 indices",
            plain.withSlice("lat", 3, 2, 1), "starts at index 3 and stops before index 2",
            plain.withSlice("lat", 0, 2, 1).withSelection("lat", "0..90"), "cut twice",
            plain.withSelection("time", "1999..2000"), "2001-01-01",
            plain.withSelection("ends", "0..1"), "coordinate")
        .forEach((copier, reason) ->
            assertThatThrownBy(() -> copier.copy(source, target))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(reason));
    assertThat(folder.toFile().list()).containsExactly("a.nc");
  }

  @Test
  void whatAFormatCannotHoldIsListedAndSkippedOnlyOnRequest() throws IOException {
    var schema = Schema.builder();
    Dimension row = schema.unlimited("row");
    Variable kept = schema.variable("kept", FLOAT32, row, schema.unlimited("column"));
    schema.attribute(kept, "wide", 1L).attribute(kept, Attribute.of("units", List.of("m")));
    schema.variable("names", new ValueType.VariableString(), row);
    schema.variable("group/inner", FLOAT32);
    schema.softLink("link", "/kept");
    schema.userBlock(new byte[] {1});
    source = folder.resolve("odd.h5");
    try (ArrayFile file = ArrayFile.create(source, Hdf5.FORMAT, schema.build())) {
      file.write(kept, Shape.of(1, 2).whole(), new float[] {3, 4});
    }
    String[] losses = {"'column'", "'wide'", "'names'", "/group", "/link", "user block"};
    assertThatThrownBy(() -> copy(Copier.to(Cdf.V1)))
        .isInstanceOf(UnsupportedFeatureException.class)
        .hasMessageContainingAll(losses);
    assertThat(target).doesNotExist();
    var skipped = new ArrayList<String>();
    try (ArrayFile file = copy(Copier.to(Cdf.V1).skippingUnsupported(skipped::add))) {
      assertThat(file.variables()).hasSize(1);
      assertThat(file.readDoubles("kept")).containsExactly(3, 4);
      assertThat(file.attributes(kept)).containsExactly(Attribute.of("units", "m"));
    }
    assertThat(skipped).hasSameSizeAs(losses);
    assertThat(String.join("\n", skipped)).contains(losses);
  }

  @Test
  void theCommandJoinsCutsAndCompresses() throws IOException {
    Path later = write("b.nc", "days since 2001-01-07");
    String options =
        "--along time -v tas --select time=2001-01-08T12:00..2001-01-06 --select lat=-90..-50"
            + " --slice lon=-7::4 --chunk time=3,lon=1 --shuffle --zstd 3";
    Tools.Result done = Cli.run("copy", List.of(options.split(" ")), source, later, target);
    assertThat(done.ok() + done.err()).isEmpty();
    try (ArrayFile file = ArrayFile.open(target)) {
      assertThat(file.format()).isEqualTo(NetCdf4.FORMAT);
      assertThat(file.readDoubles("time")).containsExactly(5.5, 6.5, 7.5);
      assertThat(file.readDoubles("tas")).containsExactly(233, 237, 33, 37, 73, 77);
      Encoding encoding = file.variable("tas").encoding();
      assertThat(encoding.chunk()).contains(Shape.of(3, 1, 1));
      assertThat(encoding.filters())
          .extracting(Filter::id)
          .containsExactly(Filter.SHUFFLE, Filter.ZSTANDARD);
    }
  }

  @Test
  void theCommandNamesTheFloatsThatItDoesNotRound() throws IOException {
    for (String format : List.of("netcdf4", "hdf5")) {
      Tools.Result done =
          Cli.run("copy", "-f", "--to", format, "-v", "tas,pr", "--quantize", 3, source, target);
      assertThat(done.ok()).isEmpty();
      assertThat(done.err().strip().split(": |, "))
          .startsWith("hyperslab", "not rounded")
          .contains("/time", "/lat", "/lon", "/lon_bnds", "/pr")
          .doesNotContain("/tas");
    }
  }

  @Test
  void theCommandSaysWhereJoinedTimesRepeatOrTurnBack() throws IOException {
    for (String epoch : List.of("2001-01-06", "2000-01-01")) {
      Path next = write(epoch + ".nc", "days since " + epoch);
      Tools.Result done = Cli.run("copy", "-f", "--along", "time", source, next, target);
      assertThat(done.ok()).isEmpty();
      assertThat(done.err())
          .hasLineCount(1)
          .contains("'/time' repeats a value or turns back at index 6");
    }
  }

  @Test
  void theCommandListsWhatItSkipsAndRefusesMisuse() throws IOException {
    Tools.Result skipped = Cli.run("copy", "--to", "cdf5", "--skip-unsupported", source, target);
    assertThat(skipped.status()).isZero();
    assertThat(skipped.err().lines()).hasSize(2).allMatch(line -> line.contains("skipped: "));
    for (Tools.Result misuse :
        List.of(
            Cli.run("copy", source, source, folder.resolve("new")),
            Cli.run("copy", "--slice", "lat=1..2", source, folder.resolve("new")))) {
      assertThat(misuse.status()).isEqualTo(2);
      assertThat(misuse.err()).hasLineCount(1).containsAnyOf("--along DIM", "START:STOP");
    }
  }

  @Test
  @Tag("reference")
  void aSubsetOfPlainHdf5KeepsItsScalesTypesAndReferences() throws IOException {
    source = folder.resolve("scales.h5");
    Tools.python(
        """
        import h5py, numpy as np, sys
        with h5py.File(sys.argv[1], 'w') as f:
            f['axes/x'] = np.arange(10, 20, dtype='>f8')
            f['axes/x'].make_scale('x')
            f['note'] = np.bytes_('kept')
            for name in 'a', 'b':
                v = f.create_dataset(name, data=np.arange(400, dtype='>i2').reshape(10, 40),
                                     chunks=(5, 40), maxshape=(None, 50), compression='szip')
                v.dims[0].attach_scale(f['axes/x'])
            f['a'].attrs['see'] = f['note'].ref
        """,
        source);
    copy(Copier.sameFormat().withVariables("a").withSelection("x", "12..14")).close();
    Tools.python(
        """
        import h5py, numpy as np, sys
        f = h5py.File(sys.argv[1])
        a, x = f['a'], f['axes/x']
        assert set(f) == {'a', 'axes', 'note'} and f[a.attrs['see']][()] == b'kept'
        assert a.dtype == '>i2' and a.maxshape == (None, 50) and a.compression == 'gzip'
        assert (a[()] == np.arange(80, 200).reshape(3, 40)).all()
        assert list(a.dims[0][0]) == [12, 13, 14] and x.dtype == '>f8'
        assert [f[user] for user, _ in x.attrs['REFERENCE_LIST']] == [a]
        """,
        target);
  }

  @Test
  @Tag("reference")
  void aSelectionEqualsXarrays() throws IOException {
    Copier copier = Copier.sameFormat().withVariables("tas").withSlice("lon", 1, -1, 2);
    copy(copier.withSelection("lat", "-30..40").withSelection("time", "2001-01-02..2001-01-04"))
        .close();
    Tools.python(
        """
        import sys, xarray
        old, new = (xarray.open_dataset(path).tas for path in sys.argv[1:])
        old = old.sel(lat=slice(40, -30), time=slice('2001-01-02', '2001-01-04'))
        xarray.testing.assert_identical(old.isel(lon=slice(1, -1, 2)), new)
        assert new.shape == (3, 3, 3)
        """,
        source,
        target);
  }
}
