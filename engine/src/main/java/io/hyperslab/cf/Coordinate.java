package io.hyperslab.cf;

import io.hyperslab.HyperslabException;
import io.hyperslab.array.ArrayReader;
import io.hyperslab.internal.text.CdlNumbers;
import io.hyperslab.pack.Primitive;
import io.hyperslab.schema.Variable;
import io.hyperslab.time.CfDate;
import io.hyperslab.time.TimeUnits;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** All values of a one-dimensional coordinate, and how closely an end must match one. */
final class Coordinate {
  final ArrayReader file;
  final Variable variable;
  final Readings readings;
  final boolean isLongitude;
  private final boolean single;
  private final double slack;
  private @Nullable TimeUnits units;
  private String whyNoDates = "";

  Coordinate(ArrayReader file, Variable variable) throws IOException {
    if (variable.rank() != 1) {
      throw new IllegalArgumentException(
          "%s: '%s' has %s dimensions, but a coordinate to select by needs one"
              .formatted(file.path(), variable.path(), variable.rank()));
    }
    this.file = file;
    this.variable = variable;
    readings = Readings.of(file, variable, file.shape(variable).whole());
    isLongitude = CfTies.isLongitude(file, variable);
    Primitive type = variable.type().primitive().orElse(Primitive.FLOAT64);
    boolean packed = CfTies.isPacked(file, variable);
    single = type == Primitive.FLOAT32 && !packed;
    slack = slack(single || packed ? 5e-7 : type == Primitive.FLOAT64 ? 1e-12 : 0);
    try {
      units = Times.require(file, variable);
    } catch (HyperslabException | IllegalArgumentException e) {
      // Its numbers still serve.
      whyNoDates = String.valueOf(e.getMessage());
    }
  }

  /** Computed grids hold 0.30000000000000004 for 0.3. The slack never nears a neighbour. */
  private double slack(double relative) {
    double largest = 0;
    double leastStep = Double.POSITIVE_INFINITY;
    for (int i = 0; i < readings.count(); i++) {
      double step = i == 0 ? 0 : Math.abs(value(i) - value(i - 1));
      largest = Double.isFinite(value(i)) ? Math.max(largest, Math.abs(value(i))) : largest;
      leastStep = step > 0 ? Math.min(leastStep, step) : leastStep;
    }
    return Math.min(relative * largest, leastStep / 1000);
  }

  double value(int index) {
    return readings.value(index);
  }

  /** Returns a type that holds every decoded value. */
  Primitive decodedType() {
    return single ? Primitive.FLOAT32 : readings.isWhole() ? Primitive.INT64 : Primitive.FLOAT64;
  }

  boolean isTime() {
    return units != null;
  }

  TimeUnits units() {
    if (units == null) {
      throw new IllegalArgumentException(whyNoDates);
    }
    return units;
  }

  /** Tells whether a value lies between two numbers, or is one of them as far as its type tells. */
  boolean within(int index, double low, double high) {
    return value(index) >= Math.min(low - slack, stored(low))
        && value(index) <= Math.max(high + slack, stored(high));
  }

  /** Returns the test for dates from one to another. */
  IntPredicate during(CfDate start, CfDate end, boolean withEnd) {
    IntUnaryOperator fromStart = comparedWith(start);
    IntUnaryOperator fromEnd = comparedWith(end);
    return index -> {
      int order = Double.isNaN(value(index)) ? -1 : fromStart.applyAsInt(index);
      // A short period's start and end may be one float.
      return order == 0 || (order > 0 && fromEnd.applyAsInt(index) < (withEnd ? 1 : 0));
    };
  }

  /** A value is a date if it is the nearest that its type has, or if it decodes to that date. */
  private IntUnaryOperator comparedWith(CfDate date) {
    TimeUnits time = units();
    BigDecimal exact = time.exactValue(date);
    double nearest = stored(exact.doubleValue());
    double rounding = 1000.0 / (double) time.unit().toNanos();
    return index -> {
      int order = readings.compare(index, nearest, exact);
      return order != 0 && Math.abs(value(index) - nearest) <= rounding
          ? readings.date(index, time).compareTo(date)
          : order;
    };
  }

  private double stored(double number) {
    return single ? (float) number : number;
  }

  /** Spells a value for a message. */
  String spell(double value, boolean asDate) {
    try {
      return asDate ? units().date(value).toString() : CdlNumbers.data(value, single);
    } catch (IllegalArgumentException _) {
      return spell(value, false);
    }
  }

  IllegalArgumentException refusal(String why) {
    return new IllegalArgumentException(
        "%s: '%s' %s".formatted(file.path(), variable.path().substring(1), why));
  }
}
