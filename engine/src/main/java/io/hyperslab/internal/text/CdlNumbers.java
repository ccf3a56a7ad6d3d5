package io.hyperslab.internal.text;

import io.hyperslab.pack.Primitive;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;

/** Numbers as CDL spells them; floats as in C's {@code %.7g} and {@code %.15g}. */
public final class CdlNumbers {
  private static final MathContext FLOAT_DIGITS = new MathContext(7, RoundingMode.HALF_EVEN);
  private static final MathContext DOUBLE_DIGITS = new MathContext(15, RoundingMode.HALF_EVEN);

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
