package io.hyperslab.tools;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;

/** Floating-point numbers as CDL spells them: C's {@code %.7g} and {@code %.15g}. */
final class CdlNumbers {
  private static final MathContext FLOAT_DIGITS = new MathContext(7, RoundingMode.HALF_EVEN);
  private static final MathContext DOUBLE_DIGITS = new MathContext(15, RoundingMode.HALF_EVEN);

  private CdlNumbers() {}

  /** A value in the data section, where the variable gives the type. */
  static String data(double value, boolean single) {
    return Double.isFinite(value) ? general(value, single, false) : value + (single ? "f" : "");
  }

  /** A value of an attribute, whose point and suffix give its type. */
  static String typed(double value, boolean single) {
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
    BigDecimal rounded = new BigDecimal(magnitude, digits).stripTrailingZeros();
    int exponent = rounded.precision() - rounded.scale() - 1;
    boolean scientific = exponent < -4 || exponent >= digits.getPrecision();
    String mantissa = (scientific ? rounded.scaleByPowerOfTen(-exponent) : rounded).toPlainString();
    String number = sign + mantissa + (point && mantissa.indexOf('.') < 0 ? "." : "");
    if (!scientific) {
      return number;
    }
    int power = Math.abs(exponent);
    return number + (exponent < 0 ? "e-" : "e+") + (power < 10 ? "0" : "") + power;
  }
}
