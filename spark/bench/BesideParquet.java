// The program of spark/bench/run. Both sides get the same rows, codec and level.

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

final class BesideParquet {
  private static final int LATITUDES = 500;
  private static final int LONGITUDES = 500;
  private static final List<String> FORMATS = List.of("hyperslab", "parquet");
  private static final int WARMING_ROUNDS = 2;
  private static final int ROUNDS = 5;

  private final SparkSession spark;
  private final Path folder;

  private BesideParquet(SparkSession spark, Path folder) {
    this.spark = spark;
    this.folder = folder;
  }

  static void main(String[] arguments) throws IOException {
    try (SparkSession spark =
        SparkSession.builder()
            .master("local-cluster[2,1,1024]")
            .config("spark.executor.memory", "1g")
            .config("spark.jars", arguments[0])
            .config("spark.local.dir", arguments[1])
            .config("spark.sql.warehouse.dir", arguments[1])
            .config("spark.ui.enabled", false)
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.driver.bindAddress", "127.0.0.1")
            .config("spark.sql.session.timeZone", "UTC")
            .config(
                "spark.sql.parquet.outputTimestampType", "TIMESTAMP_MICROS") // It has statistics.
            .getOrCreate()) {
      spark.sparkContext().setLogLevel("WARN");
      long days = Math.max(10, Long.parseLong(arguments[2]) / (LATITUDES * LONGITUDES));
      new BesideParquet(spark, Path.of(arguments[1])).run(days, arguments[3]);
    }
  }

  private void run(long days, String codec) throws IOException {
    print("%,d floats, %s", days * LATITUDES * LONGITUDES, codec);
    print("%-16s %12s %12s %8s", "", "Hyperslab", "Parquet", "ratio");
    FORMATS.forEach(format -> write(rows(4), format, codec));
    double[] writes = new double[2];
    double[] sizes = new double[2];
    for (int side = 0; side < 2; side++) {
      long start = System.nanoTime();
      write(rows(days), FORMATS.get(side), codec);
      writes[side] = (System.nanoTime() - start) / 1e9;
      try (Stream<Path> files = Files.walk(folder.resolve(FORMATS.get(side)))) {
        sizes[side] =
            files
                    .filter(file -> Files.isRegularFile(file) && !file.toString().endsWith(".crc"))
                    .mapToLong(file -> file.toFile().length())
                    .sum()
                / 1e6;
      }
    }
    report("write, s", writes);
    report("size, MB", sizes);
    query("aggregate, s", "true");
    query(
        "box query, s",
        "time >= timestamp_seconds(%s) and time < timestamp_seconds(%s)"
                .formatted(days * 3 / 10 * 86_400, days * 6 / 10 * 86_400)
            + " and lat between 35 and 60 and lon between 100 and 180");
  }

  /** A smooth field with noise, kept to a 64th of a degree as instruments and models do. */
  private Dataset<Row> rows(long days) {
    return spark
        .range(0, days * LATITUDES * LONGITUDES, 1, 2)
        .selectExpr(
            "id",
            "id div %s as day".formatted(LATITUDES * LONGITUDES),
            "float((id div %s %% %s) * 0.36d - 89.82d) as lat".formatted(LONGITUDES, LATITUDES),
            "float((id %% %s) * 0.72d) as lon".formatted(LONGITUDES))
        .selectExpr(
            "timestamp_seconds(day * 86400) as time",
            "lat",
            "lon",
            "float(rint(64 * (300 - lat * lat / 200 + 5 * sin(lon / 20 + day / 9d)"
                + " + (hash(id) & 255) / 1024d)) / 64) as tas");
  }

  private void write(Dataset<Row> rows, String format, String codec) {
    var writer = rows.write().format(format).mode("overwrite");
    if (format.equals("parquet")) {
      writer.option("compression", codec.equals("deflate") ? "gzip" : codec);
    } else {
      // These are Parquet's levels.
      writer
          .option("dimensions", "time,lat,lon")
          .option("compression", codec)
          .option("compressionLevel", codec.equals("deflate") ? 6 : 3);
    }
    writer.save(folder.resolve(format).toString());
  }

  /** Times all from load() to the answer, each side first in turn, and takes the medians. */
  private void query(String name, String condition) {
    double[][] seconds = new double[2][ROUNDS];
    Row[] answers = new Row[2];
    for (int round = -WARMING_ROUNDS; round < ROUNDS; round++) {
      for (int turn = 0; turn < 2; turn++) {
        int side = Math.floorMod(round + turn, 2);
        long start = System.nanoTime();
        answers[side] =
            spark
                .read()
                .format(FORMATS.get(side))
                .load(folder.resolve(FORMATS.get(side)).toString())
                .where(condition)
                .selectExpr("count(tas)", "sum(tas)", "max(tas)")
                .collectAsList()
                .getFirst();
        seconds[side][Math.max(0, round)] = (System.nanoTime() - start) / 1e9;
      }
      // Sums of 64ths are exact, in any order.
      if (!answers[0].equals(answers[1]) || answers[0].getLong(0) == 0) {
        throw new IllegalStateException("the answers are " + Arrays.toString(answers));
      }
    }
    Arrays.stream(seconds).forEach(Arrays::sort);
    report(name, new double[] {seconds[0][ROUNDS / 2], seconds[1][ROUNDS / 2]});
  }

  private static void report(String name, double[] figures) {
    print("%-16s %12.3f %12.3f %7.2fx", name, figures[0], figures[1], figures[1] / figures[0]);
  }

  private static void print(String form, Object... values) {
    IO.println(String.format(Locale.ROOT, form, values));
  }
}
