package io.hyperslab.examples.spark;

import static io.hyperslab.pack.Primitive.FLOAT32;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.FileOptions;
import io.hyperslab.array.WritePlan;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Format;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;

/** Moves a distributed matrix to and from one file in a folder that every executor sees. */
public final class NetCdfMatrix {
  private static final String NAME = "matrix";

  private NetCdfMatrix() {}

  /** Writes every row from the executor that holds it. The file appears only if all succeed. */
  public static void write(JavaRDD<Row> rows, Shape shape, Path path, Format format)
      throws IOException {
    var schema = Schema.builder();
    Variable matrix =
        schema.variable(
            NAME,
            FLOAT32,
            schema.dimension("row", shape.length(0)),
            schema.dimension("column", shape.length(1)));
    FileOptions options = FileOptions.defaults().publishingOnCommit().withoutFill();
    try (ArrayFile file = ArrayFile.create(path, format, schema.build(), options)) {
      WritePlan plan = file.plan(matrix);
      rows.foreachPartition(partition -> writePartition(plan, partition));
      file.sync();
    }
  }

  private static void writePartition(WritePlan plan, Iterator<Row> rows) throws IOException {
    try (WritePlan.Task task = plan.open()) {
      while (rows.hasNext()) {
        Row row = rows.next();
        task.write(NAME, row(row.index(), row.values().length), Slab.of(row.values()));
      }
    }
  }

  /** Returns the rows of a file, in partitions that each read their own block. */
  public static JavaRDD<Row> read(JavaSparkContext spark, Path path, int partitions) {
    String name = path.toAbsolutePath().toString();
    return spark
        .parallelize(IntStream.range(0, partitions).boxed().toList(), partitions)
        .flatMap(partition -> readPartition(Path.of(name), partition, partitions).iterator());
  }

  private static List<Row> readPartition(Path path, int partition, int partitions)
      throws IOException {
    try (ArrayFile file = ArrayFile.open(path)) {
      Variable matrix = file.variable(NAME);
      Region block = file.shape(matrix).block(Shape.of(partitions, 1), partition);
      var rows = new ArrayList<Row>();
      for (long index = block.start(0); index < block.end(0); index++) {
        rows.add(new Row(index, file.readFloats(matrix, row(index, block.count(1)))));
      }
      return rows;
    }
  }

  private static Region row(long index, long columns) {
    return Region.at(index, 0).sized(1, columns);
  }
}
