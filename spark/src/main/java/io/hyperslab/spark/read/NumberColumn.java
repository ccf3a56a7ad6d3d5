package io.hyperslab.spark.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hyperslab.HyperslabException;
import io.hyperslab.array.ArrayFile;
import io.hyperslab.cf.Times;
import io.hyperslab.internal.arrays.convert.Coding;
import io.hyperslab.internal.arrays.convert.Elements;
import io.hyperslab.internal.arrays.request.FileInternals;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Region;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Variable;
import io.hyperslab.time.CfCalendar;
import io.hyperslab.time.CfDate;
import io.hyperslab.time.TimeUnits;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.time.Instant;
import org.apache.spark.sql.execution.vectorized.WritableColumnVector;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/** Numbers, decoded by the rules of {@code readDecoded} but kept in their own type if they can. */
final class NumberColumn implements Column {
  private final ArrayFile file;
  private final Variable variable;
  private final Primitive stored;
  private final Coding coding;
  private final boolean isRaw;
  private final @Nullable TimeUnits time;
  private final ValueType meant;
  private final DataType type;

  // Floating-point numbers strictly between these are valid, which spares nearly all a closer look.
  private final double safeAbove;
  private final double safeBelow;

  private float[] floats = {};
  private double[] doubles = {};
  private long[] longs = {};

  NumberColumn(ArrayFile file, Variable variable, boolean isRaw) throws IOException {
    this.file = file;
    this.variable = variable;
    this.isRaw = isRaw;
    stored = variable.type().primitive().orElse(Primitive.FLOAT64);
    coding =
        isRaw
            ? new Coding(stored, 1, 0, Long.MIN_VALUE, Long.MAX_VALUE, new long[0])
            : FileInternals.codingOf(file, variable);
    long low = Math.max(coding.least(), Coding.key(Double.NEGATIVE_INFINITY));
    long high = Math.min(coding.greatest(), Coding.key(Double.POSITIVE_INFINITY));
    long usual = Math.max(low, Math.min(high, Coding.key(1.0)));
    for (long marker : coding.missing()) {
      low = marker <= usual ? Math.max(low, marker) : low;
      high = marker > usual ? Math.min(high, marker) : high;
    }
    safeAbove = valueOf(low);
    safeBelow = valueOf(high);
    time = isRaw ? null : timeUnits(file, variable);
    meant =
        variable.type() instanceof ValueType.Enumeration && !isRaw
            ? variable.type()
            : ValueType.of(coding.isPacked() ? Primitive.FLOAT64 : coding.type());
    if (time == null) {
      type = Types.of(meant);
    } else {
      boolean isInstant = time.calendar().isReal() && time.calendar() != CfCalendar.TAI;
      type = isInstant ? DataTypes.TimestampType : DataTypes.StringType;
    }
  }

  private static double valueOf(long key) {
    return Double.longBitsToDouble(key < 0 ? key ^ Long.MAX_VALUE : key);
  }

  /** Units that give no dates, such as "months since", leave the numbers as they are. */
  private static @Nullable TimeUnits timeUnits(ArrayFile file, Variable variable)
      throws IOException {
    try {
      return Times.units(file, variable).orElse(null);
    } catch (HyperslabException e) {
      if (e.getCause() instanceof IllegalArgumentException) {
        return null;
      }
      throw e;
    }
  }

  @Nullable TimeUnits time() {
    return time;
  }

  @Override
  public DataType type() {
    return type;
  }

  @Override
  public void read(Region region, WritableColumnVector target) throws IOException {
    int count = (int) region.elementCount();
    if (type.equals(DataTypes.FloatType)) {
      readFloats(region, count, target);
    } else if (Elements.isFloating(stored)) {
      readDoubles(region, count, target);
    } else {
      readIntegers(region, count, target);
    }
  }

  private void readFloats(Region region, int count, WritableColumnVector target)
      throws IOException {
    floats = floats.length < count ? new float[count] : floats;
    float[] values = floats;
    file.read(variable, region, Primitive.FLOAT32.over(MemorySegment.ofArray(values), 0, count));
    target.putFloats(0, count, values, 0);
    for (int i = isRaw ? count : nextDoubtful(values, 0, count);
        i < count;
        i = nextDoubtful(values, i + 1, count)) {
      if (isMissing(values[i])) {
        target.putNull(i);
      }
    }
  }

  private int nextDoubtful(float[] values, int from, int count) {
    float above = (float) safeAbove;
    float below = (float) safeBelow;
    for (int i = from; i < count; i++) {
      if (!(values[i] > above && values[i] < below)) {
        return i;
      }
    }
    return count;
  }

  private void readDoubles(Region region, int count, WritableColumnVector target)
      throws IOException {
    doubles = doubles.length < count ? new double[count] : doubles;
    double[] values = doubles;
    file.read(variable, region, Primitive.FLOAT64.over(MemorySegment.ofArray(values), 0, count));
    for (int i = 0; i < count; i++) {
      if (!isRaw && isMissing(values[i])) {
        target.putNull(i);
      } else {
        put(target, i, values[i]);
      }
    }
  }

  private void readIntegers(Region region, int count, WritableColumnVector target)
      throws IOException {
    longs = longs.length < count ? new long[count] : longs;
    MemorySegment bits = MemorySegment.ofArray(longs);
    file.read(variable, region, stored.over(bits, 0, count));
    Primitive integer = coding.type();
    for (int i = 0; i < count; i++) {
      long value = Elements.getLong(integer, bits, i);
      if (!coding.isValid(Coding.key(integer, value))) {
        target.putNull(i);
      } else if (coding.isPacked()) {
        put(target, i, Elements.getDouble(integer, bits, i));
      } else if (time != null) {
        put(target, i, time.date(value));
      } else {
        Types.putInteger(meant, value, target, i);
      }
    }
  }

  private boolean isMissing(double value) {
    return !(value > safeAbove && value < safeBelow)
        && (Double.isNaN(value) || !coding.isValid(Coding.key(value)));
  }

  private void put(WritableColumnVector target, int row, double number) {
    double value = coding.isPacked() ? number * coding.scale() + coding.offset() : number;
    if (time == null) {
      target.putDouble(row, value);
    } else {
      put(target, row, time.date(value));
    }
  }

  private void put(WritableColumnVector target, int row, CfDate date) {
    if (type.equals(DataTypes.StringType)) {
      target.putByteArray(row, date.toString().replace('T', ' ').getBytes(UTF_8));
    } else {
      Instant instant = date.toInstant();
      long micros = Math.multiplyExact(instant.getEpochSecond(), 1_000_000);
      target.putLong(row, Math.addExact(micros, instant.getNano() / 1000));
    }
  }
}
