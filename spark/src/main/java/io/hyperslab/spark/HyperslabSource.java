package io.hyperslab.spark;

import io.hyperslab.spark.files.Options;
import io.hyperslab.spark.read.GridTable;
import io.hyperslab.spark.write.Export;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SQLContext;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableProvider;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.sources.CreatableRelationProvider;
import org.apache.spark.sql.sources.DataSourceRegister;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import scala.jdk.javaapi.CollectionConverters;

/**
 * Reads and writes netCDF and HDF5 files as DataFrames, under the name "hyperslab".
 *
 * <p>Reads are DataSource V2. A write must see all coordinates before it can define its file, and
 * must honour all four save modes for a path, so it takes the whole DataFrame as a relation does.
 */
public final class HyperslabSource
    implements TableProvider, CreatableRelationProvider, DataSourceRegister {
  /** For Spark's service loader. */
  public HyperslabSource() {}

  @Override
  public String shortName() {
    return Options.SOURCE;
  }

  @Override
  public StructType inferSchema(CaseInsensitiveStringMap options) {
    try {
      return GridTable.schemaOf(new Options(options));
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }

  /** Otherwise Spark would look for the schema of a file that is yet to be written. */
  @Override
  public boolean supportsExternalMetadata() {
    return true;
  }

  @Override
  public Table getTable(StructType schema, Transform[] partitioning, Map<String, String> options) {
    return new GridTable(schema, new Options(options));
  }

  @Override
  public BaseRelation createRelation(
      SQLContext context,
      SaveMode mode,
      scala.collection.immutable.Map<String, String> options,
      Dataset<Row> rows) {
    try {
      Export.save(rows, mode, new Options(CollectionConverters.asJava(options)));
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
    return new BaseRelation() {
      @Override
      public SQLContext sqlContext() {
        return context;
      }

      @Override
      public StructType schema() {
        return rows.schema();
      }
    };
  }
}
