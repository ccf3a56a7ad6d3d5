package io.hyperslab.h5.value;

import io.hyperslab.RangeException;
import io.hyperslab.h5.message.DatatypeMessage.FixedPoint;
import io.hyperslab.h5.message.DatatypeMessage.FloatFields;
import io.hyperslab.h5.message.DatatypeMessage.FloatingPoint;
import io.hyperslab.internal.arrays.convert.Elements;
import io.hyperslab.internal.arrays.convert.FloatLayout;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;

/**
 * Reads and writes numbers of any precision and bit layout, such as 24-bit integers and long
 * doubles.
 */
final class OddNumbers {
  private OddNumbers() {}

  static long integer(FixedPoint type, byte[] bytes, int at) {
    long value =
        Elements.getBits(
            MemorySegment.ofArray(bytes),
            at,
            type.sizeBytes(),
            type.order(),
            type.offsetBits(),
            type.precisionBits());
    int spareBits = Long.SIZE - type.precisionBits();
    return type.signed() ? value << spareBits >> spareBits : value;
  }

  /** Stores an integer in bytes that are zero. */
  static void put(FixedPoint type, long value, byte[] bytes, int at) throws RangeException {
    int spareBits = Long.SIZE - type.precisionBits();
    long high = value << spareBits;
    if (value != (type.signed() ? high >> spareBits : high >>> spareBits)) {
      throw new RangeException(
          "%s does not fit the stored integer of %s bits".formatted(value, type.precisionBits()));
    }
    new Place(bytes, at, type.sizeBytes(), type.order())
        .set(type.offsetBits(), type.precisionBits(), value);
  }

  /** Stores the nearest float in bytes that are zero. A double must be able to hold the type. */
  static void put(FloatingPoint type, double value, byte[] bytes, int at) throws RangeException {
    FloatFields fields = type.fields();
    int fractionBits = fields.mantissaBits() - (fields.impliedOne() ? 0 : 1);
    long one = 1L << fractionBits;
    long special = (1L << fields.exponentBits()) - 1;
    long exponent = special;
    long mantissa = Double.isNaN(value) ? one | one >> 1 : one;
    if (Double.isFinite(value)) {
      exponent = Math.max(1, Math.getExponent(value) + fields.bias());
      int scale = (int) (fractionBits + fields.bias() - exponent);
      mantissa = (long) Math.rint(Math.scalb(Math.abs(value), scale));
      if (mantissa == 2 * one) {
        mantissa = one;
        exponent++;
      }
      exponent = mantissa < one ? 0 : exponent;
      if (exponent >= special) {
        throw new RangeException(
            "%s does not fit the stored float, whose exponent has %s bits"
                .formatted(value, fields.exponentBits()));
      }
    }
    var place = new Place(bytes, at, type.sizeBytes(), type.order());
    place.set(fields.signAt(), 1, Double.doubleToRawLongBits(value) >>> 63);
    place.set(fields.exponentAt(), fields.exponentBits(), exponent);
    place.set(fields.mantissaAt(), fields.mantissaBits(), mantissa);
  }

  @SuppressWarnings("ArrayRecordComponent") // never compared
  private record Place(byte[] bytes, int at, int sizeBytes, ByteOrder order) {
    void set(int fromBit, int count, long value) {
      for (int i = 0; i < count; i++) {
        int bit = fromBit + i;
        int index = order == ByteOrder.BIG_ENDIAN ? sizeBytes - 1 - bit / 8 : bit / 8;
        bytes[at + index] |= (byte) ((value >>> i & 1) << (bit % 8));
      }
    }
  }

  static FloatLayout layout(FloatingPoint type) {
    FloatFields fields = type.fields();
    return new FloatLayout(
        type.sizeBytes(),
        type.order(),
        fields.signAt(),
        fields.exponentAt(),
        fields.exponentBits(),
        fields.mantissaAt(),
        fields.mantissaBits(),
        fields.bias(),
        fields.impliedOne());
  }

  /** Tells whether a float is kept as its bytes, since a double cannot hold it. */
  static boolean isWide(FloatingPoint type) {
    return !layout(type).fitsDouble();
  }
}
