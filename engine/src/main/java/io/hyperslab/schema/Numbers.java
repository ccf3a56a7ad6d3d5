package io.hyperslab.schema;

import io.hyperslab.RangeException;
import io.hyperslab.internal.arrays.convert.Conversion;
import io.hyperslab.internal.arrays.convert.Elements;
import io.hyperslab.internal.text.CdlText;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Slab;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** An immutable list of one primitive's values: numbers, characters or plain bytes. */
public final class Numbers implements Values {
  private static final long serialVersionUID = 1L;

  private final Primitive primitive;
  private final byte[] bytes;

  private Numbers(Primitive primitive, byte[] bytes) {
    this.primitive = primitive;
    this.bytes = bytes;
  }

  /** Copies memory that holds values of one primitive, such as {@code Slab.of(floats)}. */
  public static Numbers of(Slab source) {
    Primitive primitive =
        source
            .primitive()
            .orElseThrow(() -> new IllegalArgumentException("the memory mixes several primitives"));
    byte[] bytes = new byte[Math.toIntExact(source.sizeBytes())];
    source.pack(0, MemorySegment.ofArray(bytes), 0, bytes.length, ByteOrder.nativeOrder());
    return new Numbers(primitive, bytes);
  }

  /** Returns truth values as the numbers 0 and 1 of {@link ValueType#bool}. */
  public static Numbers ofBooleans(boolean... values) {
    byte[] bytes = new byte[values.length];
    for (int i = 0; i < values.length; i++) {
      bytes[i] = (byte) (values[i] ? 1 : 0);
    }
    return new Numbers(Primitive.INT8, bytes);
  }

  /** Copies the bits of values in native byte order. */
  public static Numbers of(Primitive primitive, MemorySegment bits) {
    if (bits.byteSize() % primitive.sizeBytes() != 0) {
      throw new IllegalArgumentException(
          bits.byteSize() + " bytes are no whole number of " + primitive + " values");
    }
    byte[] bytes = new byte[Math.toIntExact(bits.byteSize())];
    MemorySegment.ofArray(bytes).copyFrom(bits);
    return new Numbers(primitive, bytes);
  }

  /** Returns the type of every value. */
  public Primitive primitive() {
    return primitive;
  }

  /** Returns the number of values. */
  public int count() {
    return (int) (bytes.length / primitive.sizeBytes());
  }

  /** Returns a read-only view of the values, in native byte order. */
  public MemorySegment bits() {
    return MemorySegment.ofArray(bytes).asReadOnly();
  }

  /**
   * Returns a value as a long. Unsigned types are widened correctly, except that {@code UINT64}
   * gives its bits; a fraction is dropped.
   */
  public long getLong(int index) {
    return Elements.getLong(primitive, MemorySegment.ofArray(bytes), index);
  }

  /** Returns a value as the nearest double. */
  public double getDouble(int index) {
    return Elements.getDouble(primitive, MemorySegment.ofArray(bytes), index);
  }

  /** Returns every value as the nearest double. */
  public double[] toDoubles() {
    double[] doubles = new double[count()];
    Arrays.setAll(doubles, this::getDouble);
    return doubles;
  }

  /** Returns every value as {@link #getLong} does. */
  public long[] toLongs() {
    long[] longs = new long[count()];
    Arrays.setAll(longs, this::getLong);
    return longs;
  }

  /**
   * Returns 0 as false and 1 as true.
   *
   * @throws RangeException for any other value, such as netCDF's for unwritten elements
   */
  public boolean[] toBooleans() throws RangeException {
    boolean[] values = new boolean[count()];
    for (int i = 0; i < values.length; i++) {
      double value = getDouble(i);
      if (value != 0 && value != 1) {
        throw new RangeException(
            "element %s is %s, which is neither false nor true"
                .formatted(i, Elements.format(primitive, bits(), i)));
      }
      values[i] = value == 1;
    }
    return values;
  }

  /**
   * Converts the values to another numeric type.
   *
   * @throws RangeException if one does not fit
   */
  public Numbers as(Primitive target) throws RangeException {
    byte[] converted = new byte[Math.toIntExact(count() * target.sizeBytes())];
    new Conversion(primitive, target, "the list")
        .apply(MemorySegment.ofArray(bytes), MemorySegment.ofArray(converted), count(), 0);
    return new Numbers(target, converted);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Numbers that
        && primitive == that.primitive
        && Arrays.equals(bytes, that.bytes);
  }

  @Override
  public int hashCode() {
    return 31 * primitive.name().hashCode() + Arrays.hashCode(bytes);
  }

  @Override
  public String toString() {
    if (primitive == Primitive.CHAR) {
      return CdlText.quoted(bytes, "");
    }
    var text = new StringJoiner(", ", primitive + "[", "]");
    for (int i = 0; i < count(); i++) {
      text.add(Elements.format(primitive, MemorySegment.ofArray(bytes), i));
    }
    return text.toString();
  }
}
