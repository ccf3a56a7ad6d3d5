package io.hyperslab.examples.spark;

import io.hyperslab.cdf.Cdf;
import io.hyperslab.pack.Shape;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.LongStream;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;

/** A job for {@code spark-submit}: exports a matrix to the file named, and reads it back. */
public final class ExportJob {
  static final int ROWS = 600;
  static final int COLUMNS = 250;

  private ExportJob() {}

  /** Runs the job. */
  public static void main(String[] args) throws IOException {
    try (var spark = new JavaSparkContext(new SparkConf().setAppName("netCDF export"))) {
      Path path = Path.of(args[0]);
      NetCdfMatrix.write(matrix(spark), Shape.of(ROWS, COLUMNS), path, Cdf.V5);
      System.out.println("read back " + NetCdfMatrix.read(spark, path, 3).count() + " rows");
    }
  }

  static JavaRDD<Row> matrix(JavaSparkContext spark) {
    return spark.parallelize(LongStream.range(0, ROWS).boxed().toList(), 4).map(ExportJob::row);
  }

  /** Each cell holds its own row-major index. */
  static Row row(long index) {
    float[] values = new float[COLUMNS];
    for (int column = 0; column < COLUMNS; column++) {
      values[column] = (float) (index * COLUMNS + column);
    }
    return new Row(index, values);
  }
}
