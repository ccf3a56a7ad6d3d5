package io.hyperslab.h5.value;

import io.hyperslab.h5.message.DatatypeMessage;
import io.hyperslab.h5.message.DatatypeMessage.Array;
import io.hyperslab.h5.message.DatatypeMessage.BitField;
import io.hyperslab.h5.message.DatatypeMessage.Compound;
import io.hyperslab.h5.message.DatatypeMessage.Enumeration;
import io.hyperslab.h5.message.DatatypeMessage.FixedPoint;
import io.hyperslab.h5.message.DatatypeMessage.FloatFields;
import io.hyperslab.h5.message.DatatypeMessage.FloatingPoint;
import io.hyperslab.h5.message.DatatypeMessage.Member;
import io.hyperslab.h5.message.DatatypeMessage.Opaque;
import io.hyperslab.h5.message.DatatypeMessage.Text;
import io.hyperslab.pack.Primitive;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * A stored element that becomes the caller's by a plain copy, or by one that swaps bytes: a run of
 * one primitive, with no padding.
 */
public record Verbatim(Primitive primitive, long count, ByteOrder order) {
  /** Returns an element whose bytes are taken as they are. */
  public static Verbatim bytes(long sizeBytes) {
    return new Verbatim(Primitive.BYTE, sizeBytes, ByteOrder.nativeOrder());
  }

  /** Returns how to copy a type, or null if it needs {@link Unpacking}. */
  public static @Nullable Verbatim of(DatatypeMessage type) {
    return switch (type) {
      case FixedPoint number ->
          number.precisionBits() == 8L * number.sizeBytes()
              ? number(ValueTypes.primitive(number), number.sizeBytes(), number.order())
              : null;
      case FloatingPoint number when OddNumbers.isWide(number) -> bytes(number.sizeBytes());
      case FloatingPoint number ->
          isStandard(number)
              ? number(ValueTypes.primitive(number), number.sizeBytes(), number.order())
              : null;
      case BitField flags -> of(flags.bits());
      case Enumeration names -> of(names.base());
      case Text text -> text.spacePadded() ? null : bytes(text.sizeBytes());
      case Opaque opaque -> bytes(opaque.sizeBytes());
      case Array array -> {
        Verbatim inner = of(array.element());
        yield inner == null
            ? null
            : new Verbatim(
                inner.primitive, inner.count * array.shape().elementCount(), inner.order);
      }
      case Compound compound -> isPacked(compound) ? bytes(compound.sizeBytes()) : null;
      default -> null;
    };
  }

  /** Returns the element's size. */
  public long sizeBytes() {
    return count * primitive.sizeBytes();
  }

  /** Tells whether a copy must reverse each primitive's bytes. */
  public boolean swaps() {
    return !order.equals(ByteOrder.nativeOrder());
  }

  private static @Nullable Verbatim number(Primitive primitive, int sizeBytes, ByteOrder order) {
    return primitive.sizeBytes() == sizeBytes
        ? new Verbatim(primitive, 1, sizeBytes == 1 ? ByteOrder.nativeOrder() : order)
        : null;
  }

  private static boolean isStandard(FloatingPoint number) {
    return switch (number.sizeBytes()) {
      case 2 -> number.fields().equals(FloatFields.HALF);
      case 4 -> number.fields().equals(FloatFields.SINGLE);
      case 8 -> number.fields().equals(FloatFields.DOUBLE);
      default -> false;
    };
  }

  private static boolean isPacked(Compound compound) {
    int endBytes = 0;
    for (Member member : compound.members()) {
      Verbatim inner = of(member.type());
      if (inner == null || inner.swaps() || member.offsetBytes() != endBytes) {
        return false;
      }
      endBytes += member.type().sizeBytes();
    }
    return endBytes == compound.sizeBytes();
  }
}
