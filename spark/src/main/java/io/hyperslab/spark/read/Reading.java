package io.hyperslab.spark.read;

import static java.util.Objects.requireNonNull;

import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import java.io.IOException;
import java.util.Arrays;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.spark.sql.execution.vectorized.OnHeapColumnVector;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.apache.spark.sql.vectorized.ColumnarMap;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * One column of a task's batches. A coordinate is read only along its axis, and each row points to
 * its value there.
 */
final class Reading extends ColumnVector {
  private final Grid.Field field;
  private final OnHeapColumnVector values;
  private @Nullable Region held;
  private @Nullable Shape spread;
  private int[] places = {};

  Reading(Grid.Field field) {
    super(field.column().type());
    this.field = field;
    values = new OnHeapColumnVector(1, field.column().type());
  }

  /** Returns the column for a region. It is valid until the next call. */
  ColumnVector read(Region region) throws IOException {
    int axis = field.axis();
    Region wanted =
        switch (axis) {
          case Grid.CELLS -> region;
          case Grid.FILE -> Region.at(0).sized(1);
          default -> Region.at(region.start(axis)).sized(region.count(axis));
        };
    if (!Objects.equals(wanted, held)) {
      values.reset();
      values.reserve((int) wanted.elementCount());
      field.column().read(wanted, values);
      held = wanted;
    }
    if (wanted.elementCount() == region.elementCount()) {
      return values;
    }
    if (!Objects.equals(region.shape(), spread)) {
      spread = region.shape();
      int count = (int) region.elementCount();
      places = places.length < count ? new int[count] : places;
      if (axis != Grid.FILE) {
        point(region, axis);
      }
    }
    return this;
  }

  private void point(Region region, int axis) {
    int run = 1;
    for (int later = axis + 1; later < region.rank(); later++) {
      run *= (int) region.count(later);
    }
    int length = (int) region.count(axis);
    for (int index = 0; index < length; index++) {
      Arrays.fill(places, index * run, (index + 1) * run, index);
    }
    int count = (int) region.elementCount();
    for (int done = length * run; done < count; done *= 2) {
      System.arraycopy(places, 0, places, done, Math.min(done, count - done));
    }
  }

  @Override
  public void close() {}

  @Override
  public boolean hasNull() {
    return values.hasNull();
  }

  @Override
  public int numNulls() {
    return hasNull()
        ? (int)
            IntStream.range(0, (int) requireNonNull(spread).elementCount())
                .filter(this::isNullAt)
                .count()
        : 0;
  }

  @Override
  public boolean isNullAt(int row) {
    return values.hasNull() && values.isNullAt(places[row]);
  }

  @Override
  public boolean getBoolean(int row) {
    return values.getBoolean(places[row]);
  }

  @Override
  public byte getByte(int row) {
    return values.getByte(places[row]);
  }

  @Override
  public short getShort(int row) {
    return values.getShort(places[row]);
  }

  @Override
  public int getInt(int row) {
    return values.getInt(places[row]);
  }

  @Override
  public long getLong(int row) {
    return values.getLong(places[row]);
  }

  @Override
  public float getFloat(int row) {
    return values.getFloat(places[row]);
  }

  @Override
  public double getDouble(int row) {
    return values.getDouble(places[row]);
  }

  @Override
  public Decimal getDecimal(int row, int precision, int scale) {
    return values.getDecimal(places[row], precision, scale);
  }

  @Override
  public UTF8String getUTF8String(int row) {
    return values.getUTF8String(places[row]);
  }

  @Override
  public byte[] getBinary(int row) {
    return values.getBinary(places[row]);
  }

  @Override
  public ColumnarArray getArray(int row) {
    return values.getArray(places[row]);
  }

  @Override
  public ColumnarMap getMap(int row) {
    return values.getMap(places[row]);
  }

  @Override
  public ColumnVector getChild(int ordinal) {
    throw new UnsupportedOperationException("a coordinate has no members");
  }
}
