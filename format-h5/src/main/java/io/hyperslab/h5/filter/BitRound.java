package io.hyperslab.h5.filter;

import io.hyperslab.internal.arrays.format.ElementForm;
import io.hyperslab.pack.Primitive;
import io.hyperslab.schema.Numbers;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Values;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * netCDF-C's BitRound: rounds floats or doubles to some bits of mantissa as they are written, with
 * halves away from zero. It is no step of the pipeline, since readers have nothing to undo.
 */
public final class BitRound implements ElementForm.Recoder {
  private final int sizeBytes;
  private final ByteOrder order;
  private final long keptMask;
  private final long half;
  private final long exponentMask;
  private final long fillBits;
  private final long declaredBits;

  /**
   * Rounds elements of a form to {@code bits}, but for the dataset's own fill value and the one
   * that its attribute declares. The two differ in files that were written without fill.
   */
  public BitRound(ElementForm form, int bits, @Nullable Values fill, @Nullable Values declared) {
    sizeBytes = form.sizeBytes();
    order = form.order();
    boolean single = sizeBytes == Float.BYTES;
    int droppedBits = (single ? 23 : 52) - bits;
    keptMask = -1L << droppedBits;
    half = (1L << droppedBits) >> 1;
    exponentMask = single ? 0x7f800000L : 0x7ff0000000000000L;
    fillBits = bitsOf(fill, single);
    declaredBits = bitsOf(declared, single);
  }

  private static long bitsOf(@Nullable Values fill, boolean single) {
    double marker = fill instanceof Numbers number ? number.getDouble(0) : 0;
    return single ? Float.floatToRawIntBits((float) marker) : Double.doubleToRawLongBits(marker);
  }

  /** Returns the most bits that a type can keep, or 0 if it cannot be rounded. */
  public static int mostBits(ValueType type) {
    Primitive number = type.primitive().orElse(null);
    return number == Primitive.FLOAT32 ? 23 : number == Primitive.FLOAT64 ? 52 : 0;
  }

  @Override
  public void decode(byte[] stored, byte[] packed, int count) {
    throw new IllegalStateException("only writes are rounded");
  }

  @Override
  public void encode(byte[] packed, byte[] stored, int count) {
    ByteBuffer source = ByteBuffer.wrap(packed).order(ByteOrder.nativeOrder());
    ByteBuffer target = ByteBuffer.wrap(stored).order(order);
    for (int at = 0; at < count * sizeBytes; at += sizeBytes) {
      if (sizeBytes == Float.BYTES) {
        target.putInt(at, (int) round(source.getInt(at)));
      } else {
        target.putLong(at, round(source.getLong(at)));
      }
    }
  }

  /** A number that would become infinite, or a fill value, keeps all its bits. */
  private long round(long bits) {
    long rounded = (bits + half) & keptMask;
    return bits == fillBits
            || bits == declaredBits
            || (rounded != 0 && (rounded == fillBits || rounded == declaredBits))
            || (bits & exponentMask) == exponentMask
            || (rounded & exponentMask) == exponentMask
        ? bits
        : rounded;
  }
}
