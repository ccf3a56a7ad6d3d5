package io.hyperslab.cf;

import io.hyperslab.array.ArrayReader;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Region;
import io.hyperslab.schema.Variable;
import io.hyperslab.time.CfDate;
import io.hyperslab.time.TimeUnits;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Decoded numbers that keep every digit of 64-bit integers, as nanoseconds since 1970 need. */
final class Readings {
  private final double[] values;
  private final long @Nullable [] whole;

  private Readings(double[] values, long @Nullable [] whole) {
    this.values = values;
    this.whole = whole;
  }

  static Readings of(ArrayReader file, Variable variable, Region region) throws IOException {
    double[] values = file.readDecoded(variable, region);
    if (file.variable(variable.path()).type().primitive().orElse(null) != Primitive.INT64
        || CfTies.isPacked(file, variable)) {
      return new Readings(values, null);
    }
    long[] whole = file.readLongs(variable, region);
    for (int i = 0; i < whole.length; i++) {
      // NumPy's "not a time", which xarray stores without naming it in an attribute.
      values[i] = whole[i] == Long.MIN_VALUE ? Double.NaN : values[i];
    }
    return new Readings(values, whole);
  }

  int count() {
    return values.length;
  }

  /** Returns NaN for a missing value. */
  double value(int index) {
    return values[index];
  }

  /** Tells whether the values are 64-bit integers, and none is missing. */
  boolean isWhole() {
    return whole != null && Arrays.stream(values).noneMatch(Double::isNaN);
  }

  long whole(int index) {
    return Objects.requireNonNull(whole)[index];
  }

  CfDate date(int index, TimeUnits units) {
    return whole == null || Double.isNaN(values[index])
        ? units.date(values[index])
        : units.date(whole[index]);
  }

  /** Compares a value that is not missing with a number, given rounded and exactly. */
  int compare(int index, double rounded, BigDecimal exact) {
    if (values[index] != rounded) {
      return values[index] < rounded ? -1 : 1;
    }
    return whole == null ? 0 : BigDecimal.valueOf(whole[index]).compareTo(exact);
  }
}
