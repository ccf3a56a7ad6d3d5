package io.hyperslab.spark;

import static io.hyperslab.spark.Cluster.spark;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.FileOptions;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Group;
import io.hyperslab.tests.support.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.MetadataBuilder;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("reference")
@ExtendWith(Cluster.class)
class WriteTest {
  /** What netCDF-C must find in each file of {@link #grid}. */
  private static final String CHECK =
      """
      import netCDF4, numpy, sys
      id = numpy.arange(6 * 200 * 250).reshape(6, 200, 250)
      absent = (id % 7 == 3) | ((id // 50000 >= 3) & (id % 250 < 100))
      for path in sys.argv[1:]:
          file = netCDF4.Dataset(path)
          tas, code, time = file["tas"], file["code"][:], file["time"]
          assert tas.dimensions == ("time", "lat", "lon") and tas.dtype == "f4" and tas.units == "K"
          assert (tas[:].mask == absent).all() and (tas[:] == id / 2).all()
          assert (code.mask == (absent | (id % 5 == 0))).all() and (code == id % 1000).all()
          assert (file["lat"][:] == numpy.arange(200) / 4 - 20).all()
          assert (file["lon"][:] == numpy.arange(250)).all()
          assert str(netCDF4.num2date(time[5], time.units, time.calendar)) == "1970-01-06 00:00:00"
          filters = tas.filters() or {}
          print(file.data_model, *[name for name in ("shuffle", "zlib", "zstd") if filters.get(name)])
      """;

  @TempDir Path folder;

  /** A grid with holes, and some whole chunks missing, in no useful order. */
  private static Dataset<Row> grid() {
    return spark
        .range(0, 300_000, 1, 3)
        .selectExpr("id * 7919 % 300000 as id")
        .where("id % 7 != 3 and not (id div 50000 >= 3 and id % 250 < 100)")
        .selectExpr(
            "float(id / 2) as tas",
            "int(id % 250) as lon",
            "id div 250 % 200 / 4 - 20d as lat",
            "timestamp_seconds(id div 50000 * 86400) as time",
            "if(id % 5 = 0, null, smallint(id % 1000)) as code")
        .withMetadata("tas", new MetadataBuilder().putString("units", "K").build());
  }

  private static DataFrameWriter<Row> write(Dataset<Row> rows, String dimensions) {
    return rows.write().format("hyperslab").option("dimensions", dimensions);
  }

  private static DataFrameWriter<Row> write(String values) {
    return write(spark.sql("select * from values " + values + " as t(x, v)"), "x");
  }

  private static DataFrameWriter<Row> failing(DataFrameWriter<Row> writer, int attempts) {
    return writer
        .option("fs.file.impl", WatchedFiles.class.getName())
        .option("fs.file.impl.disable.cache", true)
        .option(WatchedFiles.FAILURES, attempts);
  }

  private static String read(Object address) {
    return spark.read().format("hyperslab").load(address.toString()).collectAsList().toString();
  }

  @Test
  void netCdfCReadsWhatRetriedAndDuplicateTasksWrote(@TempDir Path aside) throws IOException {
    Map<String, String> chunks = Map.of("chunks", "3,64,100");
    var ways = new LinkedHashMap<String, Map<String, String>>();
    ways.put("deflate.nc", chunks);
    ways.put("classic.nc", Map.of("fileFormat", "cdf5"));
    ways.put("zstd.h5", Map.of("compression", "zstd", "shuffle", "false"));
    ways.put("plain.nc", Map.of("compression", "none", "chunks", "3,64,100"));
    for (var way : ways.entrySet()) {
      Path notes = aside.resolve(way.getKey());
      failing(write(grid(), "time,lat,lon"), 1)
          .options(way.getValue())
          .option(WatchedFiles.NOTES, notes.toString())
          .save(folder.resolve(way.getKey()).toString());
      assertThat(Files.readString(notes))
          .contains("torn", "duplicate")
          .doesNotContain(" " + ProcessHandle.current().pid() + "\n");
    }
    assertThat(folder.toFile().list()).containsExactlyInAnyOrderElementsOf(ways.keySet());

    write(grid(), "time,lat,lon").options(chunks).save("s3a://data/out/grid.nc");
    assertThat(Cluster.s3().listStatus(new org.apache.hadoop.fs.Path("/out"))).hasSize(1);
    try (var in = Cluster.s3().open(new org.apache.hadoop.fs.Path("/out/grid.nc"))) {
      Files.copy(in, folder.resolve("s3.nc"));
    }
    write(grid(), "time,lat,lon")
        .option("fileFormat", "cdf5")
        .save("watched:" + folder.resolve("far.nc"));

    Object[] files =
        Stream.concat(ways.keySet().stream(), Stream.of("s3.nc", "far.nc"))
            .map(folder::resolve)
            .toArray();
    assertThat(Tools.python(CHECK, files))
        .isEqualTo(
            """
            NETCDF4 shuffle zlib
            NETCDF3_64BIT_DATA
            NETCDF4 zstd
            NETCDF4
            NETCDF4 shuffle zlib
            NETCDF3_64BIT_DATA
            """);
    assertThat(Files.size(folder.resolve("deflate.nc")))
        .as("each chunk once")
        .isEqualTo(Files.size(folder.resolve("s3.nc")));
    assertThat(Tools.run("ncdump", "-hs", files[0]).ok()).contains("tas:_ChunkSizes = 3, 64, 100");
  }

  @ParameterizedTest
  @ValueSource(strings = {"file:", "watched:"})
  void saveModesHoldAndAFailedJobLeavesTheOldFile(String scheme) throws IOException {
    Path path = folder.resolve("a.nc");
    String address = scheme + path;
    write("(3, 30), (1, null)").mode("append").option("fillValue.v", -1).save(address);
    byte[] old = Files.readAllBytes(path);

    assertThatThrownBy(() -> write("(5, 50)").save(address)).hasMessageContaining("already exists");
    write("(5, 50)").mode("ignore").save(address);
    assertThatThrownBy(() -> failing(write("(5, 50)"), 9).mode("overwrite").save(address))
        .hasMessageContaining("planned failure");
    assertThatThrownBy(() -> write("(3, 31)").mode("append").save(address))
        .hasMessageContaining("the cell (x=3) is given twice");
    assertThatThrownBy(() -> write("(4, 'text')").mode("append").save(address))
        .hasMessageContaining("cannot append");
    assertThat(path).hasBinaryContent(old);
    assertThat(folder.toFile().list()).containsExactly("a.nc");

    try (ArrayFile file = ArrayFile.open(path, FileOptions.defaults().writable())) {
      file.define(Group.ROOT, Attribute.of("title", "kept"));
    }
    write("(2, 20), (1, 10)").mode("append").save(address);
    assertThat(read(address)).isEqualTo("[[1,10], [2,20], [3,30]]");
    try (ArrayFile file = ArrayFile.open(path)) {
      assertThat(file.textAttribute("/", "title")).isEqualTo("kept");
      assertThat(file.numberAttribute("v", "_FillValue")).isEqualTo(-1);
    }
    write("(5, 50)").mode("overwrite").save(address);
    assertThat(read(address)).isEqualTo("[[5,50]]");
    assertThat(folder.toFile().list()).containsExactly("a.nc");
  }

  @Test
  void textsTimesAndModelCalendarsSurvive() throws IOException {
    Path path = folder.resolve("a.nc");
    Dataset<Row> rows =
        spark
            .sql(
                """
                select * from values
                  ('Zürich', '2000-02-30 00:00:00', 'fog', true, date'1969-12-31', timestamp_ntz'2000-01-01 01:02:03.000004'),
                  ('Bern', '2000-03-01 12:00:00', 'a', false, null, null) as t(site, time, sky, ok, day, seen)\
                """)
            .withMetadata("time", new MetadataBuilder().putString("calendar", "360_day").build());
    spark.conf().set("spark.sql.session.timeZone", "Asia/Tokyo");
    try {
      write(rows, "site,time").save(path.toString());
    } finally {
      spark.conf().set("spark.sql.session.timeZone", "UTC");
    }
    String check =
        """
        import sys, xarray
        one = xarray.open_dataset(sys.argv[1]).sel(site="Zürich").isel(time=0)
        print(one.time.item(), one.sky.item(), one.ok.item(), str(one.day.values)[:19], str(one.seen.values)[:26])
        """;
    assertThat(Tools.python(check, path))
        .isEqualTo("2000-02-30 00:00:00 fog 1.0 1969-12-31T00:00:00 2000-01-01T01:02:03.000004\n");
    Dataset<Row> back = spark.read().format("hyperslab").load(path.toString());
    assertThat(back.schema().apply("time").metadata().getString("calendar")).isEqualTo("360_day");
    assertThat(back.where("site = 'Bern'").drop("day", "seen").collectAsList())
        .hasToString("[[Bern,2000-02-30 00:00:00,,null], [Bern,2000-03-01 12:00:00,a,0]]");
  }

  @Test
  void badRowsAndOptionsAreRefused() throws IOException {
    String path = folder.resolve("a.nc").toString();
    Map<DataFrameWriter<Row>, String> refusals =
        Map.of(
            write("(1.5d, 1), (2d, 2), (1.5d, 1)"), "the cell (x=1.5) is given twice",
            write("(1, 1), (null, 2)"), "'x' is null",
            write("(double('NaN'), 1)"), "'x' is NaN",
            write("(1, -127y)"), "'fillValue.v'",
            write("(1, array(1))"), "cannot be written",
            write("(1, 1)").option("dimensions", "y"), "some of the columns x,v",
            write("(1, 1)").option("chunks", "1,1"), "'chunks' must be",
            write("(1, 1)").option("fileFormat", "cdf5").option("compression", "zstd"), "CDF-5",
            write(spark.range(0).toDF(), "id"), "no rows");
    refusals.forEach(
        (writer, why) -> assertThatThrownBy(() -> writer.save(path)).hasMessageContaining(why));
    assertThat(folder).isEmptyDirectory();

    Path foreign = Files.copy(Cluster.inputs.resolve("tas_2000.nc"), folder.resolve("a.nc"));
    Dataset<Row> more =
        spark.read().format("hyperslab").load(Cluster.inputs.resolve("tas_2001.nc").toString());
    assertThatThrownBy(() -> write(more, "time,lat,lon").mode("append").save(path))
        .hasMessageContaining("would be lost");
    assertThat(foreign).hasSameBinaryContentAs(Cluster.inputs.resolve("tas_2000.nc"));
  }
}
