package io.hyperslab.examples.spark;

import static io.hyperslab.examples.spark.ExportJob.COLUMNS;
import static io.hyperslab.examples.spark.ExportJob.ROWS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hyperslab.cdf.Cdf;
import io.hyperslab.h5.NetCdf4;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Format;
import io.hyperslab.tests.support.Jvm;
import io.hyperslab.tests.support.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.SparkConf;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class NetCdfMatrixTest {
  private static final Shape SHAPE = Shape.of(ROWS, COLUMNS);
  private static JavaSparkContext spark;

  @TempDir Path folder;

  @BeforeAll
  static void startExecutors() {
    spark =
        new JavaSparkContext(
            new SparkConf()
                .setAppName("test")
                .setMaster("local-cluster[2,1,1024]")
                .set("spark.ui.enabled", "false")
                .set("spark.driver.host", "127.0.0.1")
                .set("spark.driver.bindAddress", "127.0.0.1")
                .set("spark.executor.extraClassPath", Jvm.classPath()));
  }

  @AfterAll
  static void stopExecutors() {
    spark.close();
  }

  static List<Format> formats() {
    return List.of(Cdf.V5, NetCdf4.FORMAT);
  }

  @ParameterizedTest
  @MethodSource("formats")
  void retriedTaskMendsWhatItsFirstAttemptWrote(Format format) throws IOException {
    Path path = folder.resolve("matrix.nc");
    Path failure = folder.resolve("failure");
    String note = failure.toString();
    JavaRDD<Row> rows = ExportJob.matrix(spark).map(row -> spoilFirstAttempt(row, Path.of(note)));

    NetCdfMatrix.write(rows, SHAPE, path, format);

    assertThat(Long.parseLong(Files.readString(failure)))
        .as("the process in which a task failed")
        .isNotEqualTo(ProcessHandle.current().pid());
    String check =
        """
        import netCDF4, numpy, sys
        values = netCDF4.Dataset(sys.argv[1])["matrix"][:]
        print(values.shape, (values.ravel() == numpy.arange(values.size)).all())
        """;
    assertThat(Tools.python(check, path)).isEqualTo("(600, 250) True\n");
    assertThat(Tools.run("ncdump", "-h", path).ok()).contains("float matrix(row, column)");
    List<Row> back = NetCdfMatrix.read(spark, path, 7).collect();
    assertThat(back).hasSize(ROWS);
    for (int index = 0; index < ROWS; index++) {
      assertThat(back.get(index).values()).isEqualTo(ExportJob.row(index).values());
    }
  }

  @Test
  void failedJobLeavesNoFile() {
    JavaRDD<Row> rows = ExportJob.matrix(spark).map(row -> new Row(row.index() + 1, row.values()));
    assertThatThrownBy(() -> NetCdfMatrix.write(rows, SHAPE, folder.resolve("matrix.nc"), Cdf.V5))
        .hasMessageContaining("reaches index 600");
    assertThat(folder).isEmptyDirectory();
  }

  /** The second partition's first attempt writes fifty rows of zeros, and then fails. */
  private static Row spoilFirstAttempt(Row row, Path note) throws IOException {
    TaskContext task = TaskContext.get();
    if (task.partitionId() != 1 || task.attemptNumber() > 0) {
      return row;
    }
    if (row.index() == ROWS / 4 + 50) {
      Files.writeString(note, Long.toString(ProcessHandle.current().pid()));
      throw new IOException("planned failure");
    }
    return new Row(row.index(), new float[COLUMNS]);
  }
}
