package io.hyperslab.spark.read;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.spark.files.Input;
import io.hyperslab.spark.files.Inputs;
import io.hyperslab.spark.files.Options;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.connector.catalog.SupportsRead;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.connector.read.SupportsPushDownRequiredColumns;
import org.apache.spark.sql.internal.connector.SupportsPushDownCatalystFilters;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;

/** Some files as one table. */
public final class GridTable implements SupportsRead {
  private final StructType schema;
  private final Options options;

  /** Describes the table, and opens nothing. */
  public GridTable(StructType schema, Options options) {
    this.schema = schema;
    this.options = options;
  }

  /** Returns the columns of the first file. */
  public static StructType schemaOf(Options options) throws IOException {
    Configuration hadoop = options.hadoop(SparkSession.active());
    Input first = Inputs.list(options, hadoop).getFirst();
    try (ArrayFile file = first.open(hadoop)) {
      return new Grid(file, first, options).schema();
    }
  }

  @Override
  public String name() {
    return Options.SOURCE + " " + options.get("path").or(() -> options.get("paths")).orElse("");
  }

  @Override
  @SuppressWarnings("deprecation") // Table derives its columns from it.
  public StructType schema() {
    return schema;
  }

  @Override
  public Set<TableCapability> capabilities() {
    return Set.of(TableCapability.BATCH_READ);
  }

  @Override
  public ScanBuilder newScanBuilder(CaseInsensitiveStringMap more) {
    return new Builder(new Options(more).orElse(options.asMap()));
  }

  private final class Builder
      implements SupportsPushDownRequiredColumns, SupportsPushDownCatalystFilters {
    private final Options all;
    private StructType read = schema;
    private List<Expression> conditions = List.of();

    Builder(Options all) {
      this.all = all;
    }

    /** Takes whole columns, even where only a member of one is wanted. */
    @Override
    public void pruneColumns(StructType required) {
      read =
          DataTypes.createStructType(
              Arrays.stream(required.fieldNames()).map(schema::apply).toList());
    }

    @Override
    public Seq<Expression> pushFilters(Seq<Expression> filters) {
      conditions = List.copyOf(CollectionConverters.asJava(filters));
      return filters;
    }

    @Override
    public Predicate[] pushedFilters() {
      return new Predicate[0];
    }

    @Override
    public Scan build() {
      return new GridScan(SparkSession.active(), all, schema, read, conditions);
    }
  }
}
