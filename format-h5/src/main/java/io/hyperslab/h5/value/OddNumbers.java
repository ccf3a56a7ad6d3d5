package io.hyperslab.h5.value;

import static java.nio.ByteOrder.BIG_ENDIAN;

import io.hyperslab.h5.message.DatatypeMessage.FixedPoint;
import io.hyperslab.h5.message.DatatypeMessage.FloatFields;
import io.hyperslab.h5.message.DatatypeMessage.FloatingPoint;
import java.nio.ByteOrder;

/** Reads numbers of any precision and bit layout, such as 24-bit integers and long doubles. */
final class OddNumbers {
  /** The most bits of a mantissa that fit a positive long beside the implied one. */
  private static final int KEPT_BITS = 62;

  /** Past this, any mantissa scales to infinity or zero. */
  private static final int FARTHEST_EXPONENT = 4096;

  private final byte[] bytes;
  private final int at;
  private final int sizeBytes;
  private final boolean bigEndian;

  private OddNumbers(byte[] bytes, int at, int sizeBytes, ByteOrder order) {
    this.bytes = bytes;
    this.at = at;
    this.sizeBytes = sizeBytes;
    bigEndian = order.equals(BIG_ENDIAN);
  }

  static long integer(FixedPoint type, byte[] bytes, int at) {
    var number = new OddNumbers(bytes, at, type.sizeBytes(), type.order());
    long value = number.field(type.offsetBits(), type.precisionBits());
    int spareBits = Long.SIZE - type.precisionBits();
    return type.signed() ? value << spareBits >> spareBits : value;
  }

  /** Returns the nearest double. */
  static double real(FloatingPoint type, byte[] bytes, int at) {
    var number = new OddNumbers(bytes, at, type.sizeBytes(), type.order());
    double magnitude = number.magnitude(type.fields());
    return number.field(type.fields().signAt(), 1) == 0 ? magnitude : -magnitude;
  }

  private double magnitude(FloatFields fields) {
    int keptBits = Math.min(fields.mantissaBits(), KEPT_BITS);
    int droppedBits = fields.mantissaBits() - keptBits;
    long mantissa = field(fields.mantissaAt() + droppedBits, keptBits);
    for (int bit = 0; bit < droppedBits; bit++) {
      mantissa |= field(fields.mantissaAt() + bit, 1); // Keeps a near tie from rounding as a tie.
    }
    int fractionBits = fields.impliedOne() ? keptBits : keptBits - 1;
    long exponent = field(fields.exponentAt(), fields.exponentBits());
    if (exponent == (1L << fields.exponentBits()) - 1) {
      return (mantissa & ((1L << fractionBits) - 1)) == 0 ? Double.POSITIVE_INFINITY : Double.NaN;
    }
    if (fields.impliedOne() && exponent > 0) {
      mantissa |= 1L << fractionBits;
    }
    long scale = Math.max(1, exponent) - fields.bias() - fractionBits;
    return Math.scalb((double) mantissa, Math.clamp(scale, -FARTHEST_EXPONENT, FARTHEST_EXPONENT));
  }

  /** Returns up to 64 bits, counted from the number's lowest. */
  private long field(int fromBit, int count) {
    long value = 0;
    for (int done = 0; done < count; ) {
      int index = (fromBit + done) / 8;
      int shift = (fromBit + done) % 8;
      long octet = bytes[at + (bigEndian ? sizeBytes - 1 - index : index)] & 0xff;
      value |= octet >>> shift << done;
      done += 8 - shift;
    }
    return value & (-1L >>> (Long.SIZE - count));
  }
}
