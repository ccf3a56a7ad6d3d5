package io.hyperslab.spark.write;

import io.hyperslab.pack.Region;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Variable;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * A column's variable, and how a value becomes its bytes, in this machine's order.
 *
 * @param width the bytes of a value
 * @param fill the bits that stand for null
 */
record Store(Field field, Variable variable, int width, long fill) implements Serializable {
  /** Appends a row's value. */
  void put(InternalRow row, ByteBuffer target) {
    if (row.isNullAt(field.ordinal())) {
      putFill(target);
    } else if (field.kind() == Field.Kind.STRING) {
      put(row.getUTF8String(field.ordinal()), target);
    } else {
      long bits = field.bits(row);
      if (bits == fill && !isNaN(bits)) {
        throw new IllegalArgumentException(
            "the column '%s' holds its fill value, which would be read as null; choose another with the option 'fillValue.%s'"
                .formatted(field.name(), field.name()));
      }
      put(bits, target);
    }
  }

  private boolean isNaN(long bits) {
    return field.kind() == Field.Kind.FLOAT
        ? Float.isNaN(Float.intBitsToFloat((int) bits))
        : field.kind() == Field.Kind.DOUBLE && Double.isNaN(Double.longBitsToDouble(bits));
  }

  void putFill(ByteBuffer target) {
    if (field.kind() == Field.Kind.STRING) {
      target.put(new byte[width]);
    } else {
      put(fill, target);
    }
  }

  void put(long bits, ByteBuffer target) {
    switch (width) {
      case Byte.BYTES -> target.put((byte) bits);
      case Short.BYTES -> target.putShort((short) bits);
      case Integer.BYTES -> target.putInt((int) bits);
      default -> target.putLong(bits);
    }
  }

  void put(UTF8String text, ByteBuffer target) {
    byte[] bytes = text.getBytes();
    if (bytes.length > width) {
      throw Layout.changed(field);
    }
    for (byte each : bytes) {
      if (each == 0) {
        throw new IllegalArgumentException(
            "a string of the column '" + field.name() + "' holds a NUL, at which it would end");
      }
    }
    target.put(Arrays.copyOf(bytes, width));
  }

  /** Returns the variable's region for some cells, with the axis of its characters. */
  Region region(Region cells) {
    long[] start = new long[variable.rank()];
    long[] counts = new long[variable.rank()];
    Arrays.setAll(start, axis -> axis < cells.rank() ? cells.start(axis) : 0);
    Arrays.setAll(counts, axis -> axis < cells.rank() ? cells.count(axis) : width);
    return Region.of(start, counts);
  }

  Slab slab(byte[] bytes) {
    return field.kind().stored.over(bytes);
  }
}
