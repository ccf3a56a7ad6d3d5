package io.hyperslab.spark.read;

import static java.util.Objects.requireNonNull;

import io.hyperslab.HyperslabException;
import io.hyperslab.array.ArrayFile;
import io.hyperslab.spark.files.Input;
import io.hyperslab.spark.files.Inputs;
import io.hyperslab.spark.files.Options;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.connector.read.Batch;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.connector.read.Statistics;
import org.apache.spark.sql.connector.read.SupportsReportStatistics;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.SerializableConfiguration;
import org.jspecify.annotations.Nullable;

/** One query's reading: the driver opens each file, finds its blocks and deals them to tasks. */
final class GridScan implements Batch, SupportsReportStatistics {
  private static final int FILES_AT_ONCE = 16;

  /** What it takes to open a file, as the bytes that could be read meanwhile. */
  private static final long OPEN_BYTES = 1 << 20;

  private final SparkSession spark;
  private final Options options;
  private final StructType schema;
  private final StructType read;
  private final List<Expression> conditions;
  private final Configuration hadoop;
  private @Nullable List<Share> files;
  private @Nullable PartitionReaderFactory factory;

  /** Some of a file's blocks. */
  record Share(Input input, Blocks blocks, long from, long to) implements Serializable {}

  /** One task's work. */
  record Partition(List<Share> shares) implements InputPartition {}

  private record Size(OptionalLong sizeInBytes, OptionalLong numRows) implements Statistics {}

  GridScan(
      SparkSession spark,
      Options options,
      StructType schema,
      StructType read,
      List<Expression> conditions) {
    this.spark = spark;
    this.options = options;
    this.schema = schema;
    this.read = read;
    this.conditions = conditions;
    hadoop = options.hadoop(spark);
  }

  @Override
  public StructType readSchema() {
    return read;
  }

  @Override
  public String description() {
    return Options.SOURCE + ", chunks chosen by " + conditions;
  }

  @Override
  public Batch toBatch() {
    return this;
  }

  @Override
  public ColumnarSupportMode columnarSupportMode() {
    return ColumnarSupportMode.SUPPORTED;
  }

  @Override
  public Statistics estimateStatistics() {
    long rows = files().stream().mapToLong(file -> file.blocks.cells()).sum();
    return new Size(
        OptionalLong.of(rows * (Long.BYTES + read.defaultSize())), OptionalLong.of(rows));
  }

  /** Makes equal partitions: one for each core, or more if they would pass Spark's limit. */
  @Override
  public InputPartition[] planInputPartitions() {
    double cellBytes = Math.max(1, read.defaultSize());
    double totalBytes =
        files().stream().mapToDouble(file -> file.blocks.cells() * cellBytes + OPEN_BYTES).sum();
    var settings = spark.sessionState().conf();
    int cores = spark.sparkContext().defaultParallelism();
    double count = Math.ceil(totalBytes / settings.filesMaxPartitionBytes() / cores) * cores;
    count =
        Math.min(
            count, Math.ceil(totalBytes / Math.min(OPEN_BYTES, settings.filesMaxPartitionBytes())));
    double shareBytes = totalBytes / count;

    var partitions = new TreeMap<Long, List<Share>>();
    double doneBytes = 0;
    for (Share file : files()) {
      double blockBytes = (file.blocks.cells() * cellBytes + OPEN_BYTES) / file.to;
      for (long from = 0; from < file.to; ) {
        long partition = (long) ((doneBytes + (from + 0.5) * blockBytes) / shareBytes);
        long end = Math.round(((partition + 1) * shareBytes - doneBytes) / blockBytes);
        long to = Math.clamp(end, from + 1, file.to);
        partitions
            .computeIfAbsent(partition, _ -> new ArrayList<>())
            .add(new Share(file.input, file.blocks, from, to));
        from = to;
      }
      doneBytes += blockBytes * file.to;
    }
    return partitions.values().stream().map(Partition::new).toArray(InputPartition[]::new);
  }

  @Override
  public synchronized PartitionReaderFactory createReaderFactory() {
    if (factory == null) {
      var context = JavaSparkContext.fromSparkContext(spark.sparkContext());
      factory =
          new GridReader.Factory(
              context.broadcast(new SerializableConfiguration(hadoop)), options, read);
    }
    return factory;
  }

  /** Returns all the blocks of each file that has some. */
  private synchronized List<Share> files() {
    if (files == null) {
      try {
        files = plan(Inputs.list(options, hadoop));
      } catch (IOException e) {
        throw new UncheckedIOException(e.getMessage(), e);
      }
    }
    return files;
  }

  private List<Share> plan(List<Input> inputs) throws IOException {
    try (var threads = Executors.newFixedThreadPool(Math.min(FILES_AT_ONCE, inputs.size()))) {
      var planned = new ArrayList<Share>();
      for (Future<Share> file :
          threads.invokeAll(
              inputs.stream().<Callable<Share>>map(input -> () -> plan(input)).toList())) {
        planned.add(file.get());
      }
      planned.removeIf(file -> file.to == 0);
      return planned;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new HyperslabException("interrupted while opening files", e);
    } catch (ExecutionException e) {
      Throwable cause = requireNonNull(e.getCause());
      throw new HyperslabException(String.valueOf(cause.getMessage()), cause);
    }
  }

  private Share plan(Input input) throws IOException {
    try (ArrayFile file = input.open(hadoop)) {
      var grid = new Grid(file, input, options);
      grid.select(schema); // It refuses a file that differs, whichever columns are read.
      Blocks blocks = Blocks.of(grid, grid.select(read), conditions);
      return new Share(input, blocks, 0, blocks.count());
    }
  }
}
