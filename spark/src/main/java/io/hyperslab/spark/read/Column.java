package io.hyperslab.spark.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.pack.Region;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.util.Arrays;
import org.apache.spark.sql.execution.vectorized.WritableColumnVector;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/** The way from a variable of an open file to one column. One thread uses it. */
interface Column {
  DataType type();

  /** Reads a region, in row-major order, into a vector that is empty and has room. */
  void read(Region region, WritableColumnVector target) throws IOException;

  /** Makes the values of a vector from an index, for a dimension with no coordinate. */
  record Index() implements Column {
    @Override
    public DataType type() {
      return DataTypes.LongType;
    }

    @Override
    public void read(Region region, WritableColumnVector target) {
      for (int i = 0; i < region.count(0); i++) {
        target.putLong(i, region.start(0) + i);
      }
    }
  }

  /** Characters, of which each row along the last axis is a string. */
  record Characters(ArrayFile file, Variable variable, long width) implements Column {
    @Override
    public DataType type() {
      return DataTypes.StringType;
    }

    @Override
    public void read(Region region, WritableColumnVector target) throws IOException {
      long[] start = new long[variable.rank()];
      long[] counts = new long[variable.rank()];
      Arrays.setAll(start, axis -> axis < region.rank() ? region.start(axis) : 0);
      Arrays.setAll(counts, axis -> axis < region.rank() ? region.count(axis) : width);
      byte[] bytes = file.readBytes(variable, Region.of(start, counts));
      for (int row = 0; row < region.elementCount(); row++) {
        int from = (int) (row * width);
        int length = 0;
        while (length < width && bytes[from + length] != 0) {
          length++;
        }
        target.putByteArray(row, bytes, from, length);
      }
    }
  }

  /** One text for every row. */
  record Constant(String text) implements Column {
    @Override
    public DataType type() {
      return DataTypes.StringType;
    }

    @Override
    public void read(Region region, WritableColumnVector target) {
      target.putByteArray(0, text.getBytes(UTF_8));
    }
  }
}
