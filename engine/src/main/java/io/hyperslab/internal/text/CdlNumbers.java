package io.hyperslab.internal.text;

import io.hyperslab.pack.Primitive;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;

/** Numbers as CDL spells them; floats as in C's {@code %.7g} and {@code %.15g}. */
public final class CdlNumbers {
  private static final MathContext FLOAT_DIGITS = new MathContext(7, RoundingMode.HALF_EVEN);
  private static final MathContext DOUBLE_DIGITS = new MathContext(15, RoundingMode.HALF_EVEN);

  /** The powers of ten that a double holds exactly. */
  private static final double[] POWERS = {
    1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16,
    1e17, 1e18, 1e19, 1e20, 1e21, 1e22
  };

  private CdlNumbers() {}

  /** A value in the data section, where the variable gives the type. */
  public static String data(double value, boolean single) {
    return Double.isFinite(value) ? general(value, single, false) : value + (single ? "f" : "");
  }

  /** CDL's name of a primitive. */
  public static String typeName(Primitive primitive) {
    return switch (primitive) {
      case INT8 -> "byte";
      case UINT8, BYTE -> "ubyte";
      case INT16 -> "short";
      case UINT16 -> "ushort";
      case INT32 -> "int";
      case UINT32 -> "uint";
      case INT64 -> "int64";
      case UINT64 -> "uint64";
      case FLOAT16, FLOAT32 -> "float";
      case FLOAT64 -> "double";
      case CHAR -> "char";
    };
  }

  /** An integer in the data section. */
  public static String integer(Primitive type, long value) {
    return type == Primitive.UINT64 ? Long.toUnsignedString(value) : Long.toString(value);
  }

  /** A value of an attribute, given as both kinds of number; its point and suffix give its type. */
  public static String typed(Primitive type, long whole, double value) {
    return switch (type) {
      case FLOAT16, FLOAT32 -> typed(value, true);
      case FLOAT64 -> typed(value, false);
      case INT8 -> whole + "b";
      case UINT8, BYTE -> whole + "UB";
      case INT16 -> whole + "s";
      case UINT16 -> whole + "US";
      case UINT32 -> whole + "U";
      case INT64 -> whole + "LL";
      case UINT64 -> integer(type, whole) + "ULL";
      case INT32, CHAR -> integer(type, whole);
    };
  }

  private static String typed(double value, boolean single) {
    String number = Double.isFinite(value) ? general(value, single, true) : Double.toString(value);
    return single ? number + "f" : number;
  }

  // Java's %g keeps trailing zeros and rounds twice, so it cannot stand in for C's.
  private static String general(double value, boolean single, boolean point) {
    String sign = Double.doubleToRawLongBits(value) < 0 ? "-" : "";
    double magnitude = Math.abs(value);
    if (magnitude < 1e7 && magnitude == Math.rint(magnitude)) {
      return sign + (long) magnitude + (point ? "." : "");
    }
    MathContext digits = single ? FLOAT_DIGITS : DOUBLE_DIGITS;
    int exponent = (int) Math.floor(Math.log10(magnitude));
    long significand = quickSignificand(magnitude, digits.getPrecision(), exponent);
    if (significand < 0) {
      var rounded = new BigDecimal(magnitude, digits);
      significand = rounded.unscaledValue().longValueExact();
      exponent = rounded.precision() - rounded.scale() - 1;
    }
    while (significand % 10 == 0) {
      significand /= 10;
    }
    var text = new StringBuilder(24).append(significand);
    boolean scientific = exponent < -4 || exponent >= digits.getPrecision();
    int wholeDigits = scientific ? 1 : exponent + 1;
    if (wholeDigits <= 0) {
      text.insert(0, "0.000", 0, 2 - wholeDigits);
    } else if (wholeDigits < text.length()) {
      text.insert(wholeDigits, '.');
    } else {
      text.repeat('0', wholeDigits - text.length()).append(point ? "." : "");
    }
    if (scientific) {
      int power = Math.abs(exponent);
      text.append(exponent < 0 ? "e-" : "e+").append(power < 10 ? "0" : "").append(power);
    }
    return text.insert(0, sign).toString();
  }

  /** Rounds to some digits in double arithmetic, or returns -1 where that might go wrong. */
  private static long quickSignificand(double magnitude, int digits, int exponent) {
    int shift = digits - 1 - exponent;
    if (Math.abs(shift) >= POWERS.length) {
      return -1;
    }
    double power = POWERS[Math.abs(shift)];
    double scaled = shift < 0 ? magnitude / power : magnitude * power;
    double lost =
        shift < 0
            ? Math.fma(-scaled, power, magnitude) / power
            : Math.fma(magnitude, power, -scaled);
    double fraction = scaled - Math.floor(scaled) + lost;
    boolean isSafe =
        scaled > POWERS[digits - 1]
            && scaled < POWERS[digits] - 1
            && Math.abs(fraction - 0.5) > 1e-6;
    return isSafe ? (long) scaled + (fraction > 0.5 ? 1 : 0) : -1;
  }
}
