package io.hyperslab.spark;

import static io.hyperslab.spark.Cluster.inputs;
import static io.hyperslab.spark.Cluster.spark;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.hyperslab.array.ArrayFile;
import io.hyperslab.cdf.Cdf;
import io.hyperslab.pack.Primitive;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Variable;
import io.hyperslab.tests.support.Shared;
import io.hyperslab.tests.support.Tools;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@Tag("reference")
@ExtendWith(Cluster.class)
class ReadTest {
  /** A query, with its condition in SQL and as pandas spells it. */
  private record Query(Path files, String variables, String sql, String pandas) {
    Query(String file, String variables, String condition) {
      this(Shared.path("corpus/" + file), variables, condition, condition);
    }

    Dataset<Row> on(String address) {
      Dataset<Row> rows = read().option("variables", variables).load(address);
      return sql.isEmpty() ? rows : rows.where(sql);
    }
  }

  @TempDir Path folder;

  private static DataFrameReader read() {
    return spark.read().format("hyperslab");
  }

  private static String input(String name) {
    return inputs.resolve(name).toString();
  }

  private static List<String> json(Dataset<Row> rows) {
    return rows.toJSON().collectAsList();
  }

  @Test
  void queriesEqualXarraysFromDiskAndFromS3() throws IOException {
    Path years = inputs.resolve("tas_*.nc");
    String recent = "time >= '2000-01-01' and ";
    List<Query> queries =
        List.of(
            new Query(
                "cdf/pnetcdf_pres_temp_4D.nc",
                "pressure,temperature",
                "level == 1 and latitude > 30"),
            new Query("cdf/scipy_example_1.nc", "rh", "lon < 0 or lat == 30"),
            new Query(
                "cdf/scipy_example_3_maskedvals.nc",
                "var1_fillval0,var3_fillvalAndMissingValue",
                ""),
            new Query("cdf/xarray_bears.nc", "bears,shot,aloan", "j > 2"),
            new Query("cdf/netcdfc_ref_test_360_day_1900.nc", "time", "time >= '1900-02-29'"),
            new Query(
                "field/rioxarray_MODIS_ARRAY_CLIP_EXPAND.nc", "__xarray_dataarray_variable__", ""),
            new Query("field/rioxarray_sentinel_2_L1C_geographic.nc", "red,nir", ""),
            new Query(
                years, "tas,pr", recent + "lat between 35 and 60", recent + "35 <= lat <= 60"),
            new Query(
                years,
                "tas",
                "month(time) = 6 and not lon in (45, 90)",
                "time.dt.month == 6 and lon not in (45, 90)"),
            new Query(
                years,
                "pr",
                "(lat > 60 and lon < 50) or (lat < 0 and pr > 295)",
                "(lat > 60 and lon < 50) or (lat < 0 and pr > 295)"));
    var lines = new ArrayList<String>();
    for (Query query : queries) {
      try (var files =
          Files.newDirectoryStream(query.files.getParent(), query.files.getFileName().toString())) {
        for (Path file : files) {
          try (var out =
              Cluster.s3().create(new org.apache.hadoop.fs.Path("/in/" + file.getFileName()))) {
            Files.copy(file, out);
          }
        }
      }
      Dataset<Row> local = query.on(query.files.toString());
      List<String> rows = json(local);
      assertThat(json(query.on("s3a://data/in/" + query.files.getFileName()))).isEqualTo(rows);
      lines.add(
          new ObjectMapper()
              .writeValueAsString(
                  Map.of(
                      "files",
                      query.files.toString(),
                      "variables",
                      query.variables,
                      "condition",
                      query.pandas,
                      "columns",
                      local.columns(),
                      "rows",
                      rows)));
    }
    assertThat(
            Tools.python(Cluster.script("compare.py"), Files.write(folder.resolve("cases"), lines)))
        .isEqualTo("equal\n".repeat(queries.size()));
  }

  @Test
  void theExampleAveragesAsXarrayDoes() throws Exception {
    Path mean = folder.resolve("mean.nc");
    String[] arguments = {input("tas_*.nc"), mean.toString()};
    Class.forName("ZonalMean").getMethod("main", String[].class).invoke(null, (Object) arguments);
    String check =
        """
        import glob, sys, numpy, xarray
        all = xarray.concat([xarray.open_dataset(f) for f in sorted(glob.glob(sys.argv[1]))], "time")
        box = all.tas.sortby("lat").sel(time=slice("2000", None), lat=slice(35, 60))
        wanted = box.resample(time="MS").mean(["time", "lon"]).dropna("time", how="all")
        found = xarray.open_dataset(sys.argv[2]).tas
        xarray.testing.assert_allclose(found, wanted, rtol=1e-12)
        print(found.shape)
        """;
    assertThat(Tools.python(check, (Object[]) arguments)).isEqualTo("(20, 3)\n");
  }

  private long bytesRead(String condition, String column, long rows) throws IOException {
    Path notes = Files.createTempFile(folder, "notes", "");
    Dataset<Row> all =
        read().option(WatchedFiles.NOTES, notes.toString()).load("watched:" + input("large.h5"));
    assertThat(all.where(condition).selectExpr("count(" + column + ")").first().getLong(0))
        .isEqualTo(rows);
    return Files.readAllLines(notes).stream().mapToLong(Long::parseLong).sum();
  }

  @Test
  void aHundredthOfTheChunksIsAboutAHundredthOfTheBytes() throws IOException {
    long size = Files.size(inputs.resolve("large.h5"));
    long metadataBytes = 4 * (64 << 10); // Two blocks for each of up to four openings.
    assertThat(bytesRead("true", "noise", 8_000_000)).isBetween(size * 99 / 100, size * 105 / 100);
    assertThat(bytesRead("dim_0 between 41 and 50 and dim_1 >= 180", "noise", 40_000))
        .isBetween(size / 105, size / 100 + metadataBytes);
    assertThat(bytesRead("true", "dim_2", 8_000_000))
        .as("with no variable")
        .isLessThan(metadataBytes);
  }

  @Test
  void oneFileIsSharedOutAndOthersAreLeftOut() {
    Dataset<Row> large = read().load(input("large.h5"));
    assertThat(large.queryExecution().executedPlan().toString()).contains("ColumnarToRow");
    assertThat(large.javaRDD().getNumPartitions()).isGreaterThan(1);
    assertThat(large.selectExpr("sum(dim_0 * 40000 + dim_1 * 200 + dim_2)").first().getLong(0))
        .isEqualTo(8_000_000L * 7_999_999 / 2);

    Dataset<Row> years =
        read()
            .option("pathGlobFilter", "*.nc")
            .option("fileColumn", "file")
            .load(inputs.toString());
    assertThat(years.count()).isEqualTo(3 * 12 * 17 * 8);
    assertThat(years.where("year(time) = 2001").javaRDD().getNumPartitions())
        .isLessThanOrEqualTo(2);
    assertThat(years.where("year(time) = 2002").javaRDD().getNumPartitions()).isZero();
    assertThat(json(years.where("file like '%1999.nc'").selectExpr("year(time) as y").distinct()))
        .containsExactly("{\"y\":1999}");
  }

  @Test
  void valuesAreDecodedUnlessRawOnesAreAskedFor() {
    assertThat(read().load(input("tas_2000.nc"), input("tas_2001.nc")).schema().toDDL())
        .isEqualTo("time TIMESTAMP,lat FLOAT,lon DOUBLE,tas DOUBLE,pr FLOAT");
    Dataset<Row> raw = read().option("raw", true).load(input("tas_2000.nc"));
    assertThat(json(raw.selectExpr("min(tas) as tas", "max(time) as time")))
        .containsExactly("{\"tas\":-9999,\"time\":330}");
    assertThat(json(read().option("group", "exact").load(input("types.h5"))))
        .containsExactly(
            "{\"dim_0\":0,\"big\":4611686018427387905,\"bytes\":255,\"half\":0.5}",
            "{\"dim_0\":1,\"bytes\":3}");
  }

  @Test
  void nullsAreWhereReadDecodedHasNaN() throws IOException {
    double[] pool = {
      -1e20, -999, -1, -0.0, 0, 0.5, 1, 2, 300, 1e20, Double.POSITIVE_INFINITY, Double.NaN
    };
    var random = new SplittableRandom(3);
    var schema = Schema.builder();
    Dimension x = schema.dimension("x", pool.length);
    for (int i = 0; i < 60; i++) {
      Variable variable =
          schema.variable("v" + i, i % 2 == 0 ? Primitive.FLOAT32 : Primitive.FLOAT64, x);
      schema.attribute(
          variable,
          "missing_value",
          random.ints(2, 0, pool.length).mapToDouble(at -> pool[at]).toArray());
      if (random.nextBoolean()) {
        int least = random.nextInt(10);
        schema.attribute(variable, "valid_range", pool[least], pool[random.nextInt(least, 11)]);
      }
    }
    Path path = folder.resolve("a.nc");
    try (ArrayFile file = ArrayFile.create(path, Cdf.V5, schema.build())) {
      for (Variable variable : file.variables()) {
        file.write(variable, pool);
      }
    }
    List<Row> rows = read().load(path.toString()).collectAsList();
    try (ArrayFile file = ArrayFile.open(path)) {
      for (Variable variable : file.variables()) {
        assertThat(
                rows.stream()
                    .map(row -> row.<Number>getAs(variable.name()))
                    .map(n -> n == null ? null : n.doubleValue())
                    .toList())
            .as("%s", file.attributes(variable))
            .isEqualTo(
                Arrays.stream(file.readDecoded(variable))
                    .mapToObj(n -> Double.isNaN(n) ? null : n)
                    .toList());
      }
    }
  }

  @Test
  void aTableOfCompoundsIsATable() {
    spark.sql(
        "create temporary view t using hyperslab options (path '%s', variables 'g/table')"
            .formatted(input("types.h5")));
    assertThat(String.join("\n", json(spark.table("t"))))
        .isEqualTo(
            """
            {"dim_0":0,"id":18446744073709551615,"name":"Zürich","ok":true,"sky":"fog","xy":[1.5,2.0],\
            "at":{"h":200,"code":"abc"},"list":[1,2]}
            {"dim_0":1,"id":7,"name":"","ok":false,"sky":"clear","xy":[3.0,4.0],\
            "at":{"h":1,"code":"d"},"list":[]}\
            """);
    assertThat(json(spark.sql("select at.code from t where id = 7")))
        .containsExactly("{\"code\":\"d\"}");
  }

  @Test
  void errorsNameTheirCause() {
    String example = Shared.path("corpus/cdf/scipy_example_1.nc").toString();
    assertThatThrownBy(() -> read().load(example))
        .hasMessageContaining("(time=1, level=4, lat=5, lon=10): temp")
        .hasMessageContaining("(time=1, lat=5, lon=10): rh");
    assertThatThrownBy(() -> read().option("variables", "tmp").load(example))
        .hasMessageContaining("temp");
    assertThatThrownBy(() -> read().load(input("*.grib"))).hasMessageContaining("no file matches");
    assertThatThrownBy(() -> read().load(input("large.h5"), input("tas_2000.nc")).count())
        .hasMessageContaining("tas_2000.nc does not have the DataFrame's column dim_0");
  }

  @Test
  void theJarSharesNoNameWithSparkAndHasEveryCodec() throws Exception {
    var own = new HashSet<String>();
    try (var jar = new ZipFile(Cluster.JAR.toFile())) {
      jar.stream().filter(entry -> !entry.isDirectory()).map(ZipEntry::getName).forEach(own::add);
    }
    own.removeIf(name -> name.startsWith("META-INF/"));
    assertThat(own)
        .allMatch(name -> name.startsWith("io/hyperslab/") || name.startsWith("aircompressor/"));
    File[] jars = Path.of(System.getenv("SPARK_HOME"), "jars").toFile().listFiles();
    assertThat(jars).hasSizeGreaterThan(100);
    for (File other : jars) {
      try (var jar = new ZipFile(other)) {
        assertThat(jar.stream().map(ZipEntry::getName).filter(own::contains))
            .as("%s", other)
            .isEmpty();
      }
    }
    Class<?> zstd =
        Class.forName("io.hyperslab.spark.shaded.airlift.v3.zstd.ZstdNativeDecompressor");
    assertThat(zstd.getMethod("isEnabled").invoke(null)).isEqualTo(true);
    String right = "array(lzf, lz4, zstd, bzip2, blosc) = array_repeat(dim_0 div 10, 5)";
    assertThat(read().load(input("types.h5")).where(right).count()).isEqualTo(5000);
  }
}
