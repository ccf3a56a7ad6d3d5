package io.hyperslab.spark.write;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.FileOptions;
import io.hyperslab.schema.Variable;
import io.hyperslab.spark.files.Input;
import io.hyperslab.spark.files.Options;
import io.hyperslab.spark.files.Output;
import java.io.Closeable;
import java.io.IOException;
import java.net.URI;
import java.nio.file.FileAlreadyExistsException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.HashPartitioner;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.util.SerializableConfiguration;

/**
 * One write. A first job finds the coordinates, from which the driver defines the file. A second
 * shuffles the cells into blocks and compresses them. The file takes its name last.
 */
public final class Export {
  /** The share of a task that assembles blocks, which Spark sorts in memory if it can. */
  private static final long TASK_BYTES = 64 << 20;

  private static final int MOST_TASKS = 10_000;

  private Export() {}

  /** Writes rows to the file that the option "path" names. */
  public static void save(Dataset<Row> given, SaveMode mode, Options asked) throws IOException {
    String path =
        asked
            .get("path")
            .orElseThrow(() -> new IllegalArgumentException("give save() the file to write"));
    Configuration hadoop = asked.hadoop(given.sparkSession());
    try (var output = new Output(path, hadoop)) {
      Input old = output.existing().orElse(null);
      if (old != null && mode == SaveMode.Ignore) {
        return;
      }
      if (old != null && mode == SaveMode.ErrorIfExists) {
        throw new FileAlreadyExistsException(
            output.toString(), null, "it already exists; the mode \"overwrite\" replaces it");
      }
      Former former = old != null && mode == SaveMode.Append ? Former.of(old, hadoop) : null;
      Options options = former == null ? asked : former.withFills(asked);
      var storage = new Storage(options, path, former);
      int rank = options.list("dimensions").size();
      Dataset<Row> rows = arranged(given, options);
      Dataset<Row> all = rows;
      if (former != null) {
        Dataset<Row> kept = former.rows(rows, options);
        all = kept.union(rows);
        rows = Former.given(kept, rank).union(rows);
      }
      var definition = new Definition(all.schema(), rank, Survey.of(all, rank), storage, options);
      if (former != null) {
        former.carryInto(definition.schema);
      }
      boolean replaces = mode == SaveMode.Overwrite || former != null;
      FileOptions late = FileOptions.defaults().publishingOnCommit();
      URI parts = output.makeParts();
      try (ArrayFile file =
          ArrayFile.create(
              output.localPath(),
              storage.format,
              definition.schema.build(),
              replaces ? late.replacing() : late)) {
        try {
          definition.writeCoordinates(file);
          fill(file, rows, definition.layout, hadoop, parts, output.isLocal());
          file.sync();
        } catch (Throwable e) { // Scala throws checked exceptions that it does not declare.
          try (Closeable _ = file::abort) {
            throw e;
          }
        }
      }
      output.publish(replaces);
    }
  }

  private static void fill(
      ArrayFile file,
      Dataset<Row> rows,
      Layout layout,
      Configuration hadoop,
      URI parts,
      boolean isLocal)
      throws IOException {
    var spark = JavaSparkContext.fromSparkContext(rows.sparkSession().sparkContext());
    Broadcast<Layout> shared = spark.broadcast(layout);
    var assembly =
        new Assembly(
            shared,
            spark.broadcast(new SerializableConfiguration(hadoop)),
            file.plan(Arrays.stream(layout.stores).map(Store::variable).toArray(Variable[]::new)),
            parts,
            isLocal);
    double wanted = (double) layout.shape.elementCount() * layout.cellBytes() / TASK_BYTES;
    long tasks =
        Math.max(spark.defaultParallelism(), (long) Math.min(MOST_TASKS, Math.ceil(wanted)));
    List<String> names =
        internal(rows)
            .mapPartitionsToPair(part -> new Pieces(shared.value(), part))
            .repartitionAndSortWithinPartitions(
                new HashPartitioner((int) Math.min(tasks, layout.blockCount())))
            .mapPartitions(assembly::run)
            .collect();
    for (String name : names) {
      assembly.take(name, file);
    }
  }

  /** Puts the dimensions first, and turns types that files lack into those that they have. */
  private static Dataset<Row> arranged(Dataset<Row> rows, Options options) {
    var rest = new ArrayList<>(List.of(rows.schema().fields()));
    var fields = new ArrayList<StructField>();
    for (String name : options.list("dimensions")) {
      rest.stream()
          .filter(field -> field.name().equalsIgnoreCase(name))
          .findFirst()
          .ifPresent(fields::add);
      rest.removeAll(fields);
    }
    if (fields.isEmpty() || fields.size() != options.list("dimensions").size()) {
      throw options.refusal(
          "dimensions", "some of the columns " + String.join(",", rows.columns()));
    }
    fields.addAll(rest);
    Dataset<Row> arranged =
        rows.select(fields.stream().map(Export::storable).toArray(Column[]::new));
    for (int i = 0; i < fields.size(); i++) {
      Field.of(arranged.schema(), i); // It refuses other types before any job runs.
    }
    return arranged;
  }

  /** Dates and times with no zone are taken as UTC, whatever the session's zone. */
  private static Column storable(StructField field) {
    Column column = column(field.name());
    Column stored =
        switch (field.dataType().typeName()) {
          case "boolean" -> column.cast(DataTypes.ByteType);
          case "date" -> functions.timestamp_seconds(functions.unix_date(column).multiply(86_400L));
          case "timestamp_ntz" ->
              functions
                  .concat(column.cast(DataTypes.StringType), functions.lit("Z"))
                  .cast(DataTypes.TimestampType);
          default -> column;
        };
    return stored.as(field.name(), field.metadata());
  }

  static Column column(String name) {
    return functions.col("`" + name.replace("`", "``") + "`");
  }

  /** Returns the rows as Spark holds them, with no object for each. */
  static JavaRDD<InternalRow> internal(Dataset<Row> rows) {
    return rows.queryExecution().toRdd().toJavaRDD();
  }
}
