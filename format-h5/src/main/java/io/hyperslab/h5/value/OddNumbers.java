package io.hyperslab.h5.value;

import io.hyperslab.h5.message.DatatypeMessage.FixedPoint;
import io.hyperslab.h5.message.DatatypeMessage.FloatFields;
import io.hyperslab.h5.message.DatatypeMessage.FloatingPoint;
import io.hyperslab.internal.arrays.convert.Elements;
import io.hyperslab.schema.FloatLayout;
import java.lang.foreign.MemorySegment;

/** Reads numbers of any precision and bit layout, such as 24-bit integers and long doubles. */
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
