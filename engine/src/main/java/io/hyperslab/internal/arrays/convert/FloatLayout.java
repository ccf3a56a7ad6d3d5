package io.hyperslab.internal.arrays.convert;

import io.hyperslab.RangeException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where the parts of a binary floating-point number lie, in bits from its lowest. A number that no
 * {@code double} can hold, such as C's {@code long double}, is shown as opaque bytes with a {@link
 * #tag}, so that it is read and copied whole and narrowed only on request.
 *
 * @param sizeBytes the size of a number, padding included
 * @param order the order of its bytes
 * @param signAt the place of the sign
 * @param exponentAt the lowest bit of the exponent
 * @param exponentBits the width of the exponent, up to 30
 * @param mantissaAt the lowest bit of the mantissa
 * @param mantissaBits the width of the mantissa
 * @param bias the stored exponent of 1
 * @param impliedOne whether the mantissa's leading 1 is left out, as IEEE 754 does
 */
public record FloatLayout(
    int sizeBytes,
    ByteOrder order,
    int signAt,
    int exponentAt,
    int exponentBits,
    int mantissaAt,
    int mantissaBits,
    long bias,
    boolean impliedOne) {
  private static final String TAG =
      "%s-endian float: sign %s, exponent %s:%s, mantissa %s:%s, bias %s%s";
  private static final String IMPLIED = ", implied 1";

  /** The most bits of a mantissa that fit a positive long beside the implied one. */
  private static final int KEPT_BITS = 62;

  /** Past this, any mantissa scales to infinity or zero. */
  private static final int FARTHEST_EXPONENT = 4096;

  /** Checks that the parts lie within the number. */
  public FloatLayout {
    long sizeBits = (long) Byte.SIZE * sizeBytes;
    if (Math.min(signAt, Math.min(exponentAt, mantissaAt)) < 0
        || Math.min(exponentBits, mantissaBits) < 1
        || exponentBits > 30
        || signAt >= sizeBits
        || (long) exponentAt + exponentBits > sizeBits
        || (long) mantissaAt + mantissaBits > sizeBits) {
      throw new IllegalArgumentException("a float's parts must lie in its " + sizeBytes + " bytes");
    }
  }

  /** Returns the layout of opaque bytes whose tag is one that {@link #tag} gave. */
  public static Optional<FloatLayout> of(int sizeBytes, String tag) {
    String n = "(\\d{1,3})";
    Matcher parts =
        Pattern.compile(
                TAG.formatted("(big|little)", n, n, n, n, n, "(\\d{1,10})", "(" + IMPLIED + ")?"))
            .matcher(tag);
    try {
      return !parts.matches()
          ? Optional.empty()
          : Optional.of(
              new FloatLayout(
                  sizeBytes,
                  parts.group(1).equals("big") ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN,
                  Integer.parseInt(parts.group(2)),
                  Integer.parseInt(parts.group(3)),
                  Integer.parseInt(parts.group(4)),
                  Integer.parseInt(parts.group(5)),
                  Integer.parseInt(parts.group(6)),
                  Long.parseLong(parts.group(7)),
                  parts.group(8) != null));
    } catch (IllegalArgumentException _) {
      return Optional.empty(); // The tag only looks like one of ours.
    }
  }

  /**
   * Returns the tag of such numbers as opaque bytes, which HDF5 stores as numbers of this layout.
   */
  public String tag() {
    String endian = order.equals(ByteOrder.BIG_ENDIAN) ? "big" : "little";
    String implied = impliedOne ? IMPLIED : "";
    return String.format(
        Locale.ROOT,
        TAG,
        endian,
        signAt,
        exponentAt,
        exponentBits,
        mantissaAt,
        mantissaBits,
        bias,
        implied);
  }

  /** Tells whether a double can hold every such number exactly. */
  public boolean fitsDouble() {
    int precisionBits = mantissaBits + (impliedOne ? 1 : 0);
    return precisionBits <= Double.PRECISION
        && (1L << exponentBits) - 2 - bias <= Double.MAX_EXPONENT
        && 1 - bias - precisionBits >= Double.MIN_EXPONENT - Double.PRECISION;
  }

  /**
   * Returns the nearest doubles to numbers that lie end to end.
   *
   * @throws RangeException if one is too large
   */
  public double[] toDoubles(MemorySegment bits) throws RangeException {
    double[] values = new double[(int) (bits.byteSize() / sizeBytes)];
    for (int i = 0; i < values.length; i++) {
      long at = (long) i * sizeBytes;
      values[i] = nearestDouble(bits, at);
      if (Double.isInfinite(values[i]) && !isSpecial(field(bits, at, exponentAt, exponentBits))) {
        throw new RangeException(
            "element %s, a float of %s bytes, does not fit FLOAT64".formatted(i, sizeBytes));
      }
    }
    return values;
  }

  /**
   * Returns the double nearest to the number at an offset, which is infinite if it is too large.
   */
  public double nearestDouble(MemorySegment memory, long offsetBytes) {
    double magnitude = magnitude(memory, offsetBytes);
    return field(memory, offsetBytes, signAt, 1) == 0 ? magnitude : -magnitude;
  }

  private boolean isSpecial(long exponent) {
    return exponent == (1L << exponentBits) - 1;
  }

  private double magnitude(MemorySegment memory, long at) {
    int keptBits = Math.min(mantissaBits, KEPT_BITS);
    int droppedBits = mantissaBits - keptBits;
    long mantissa = field(memory, at, mantissaAt + droppedBits, keptBits);
    for (int bit = 0; bit < droppedBits; bit++) {
      mantissa |= field(memory, at, mantissaAt + bit, 1); // Keeps a near tie from rounding as one.
    }
    int fractionBits = impliedOne ? keptBits : keptBits - 1;
    long exponent = field(memory, at, exponentAt, exponentBits);
    if (isSpecial(exponent)) {
      return (mantissa & ((1L << fractionBits) - 1)) == 0 ? Double.POSITIVE_INFINITY : Double.NaN;
    }
    if (impliedOne && exponent > 0) {
      mantissa |= 1L << fractionBits;
    }
    long scale = Math.max(1, exponent) - bias - fractionBits;
    return Math.scalb((double) mantissa, Math.clamp(scale, -FARTHEST_EXPONENT, FARTHEST_EXPONENT));
  }

  private long field(MemorySegment memory, long at, int fromBit, int count) {
    return Elements.getBits(memory, at, sizeBytes, order, fromBit, count);
  }
}
