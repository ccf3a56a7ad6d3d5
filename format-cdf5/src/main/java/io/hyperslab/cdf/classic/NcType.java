package io.hyperslab.cdf.classic;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.hyperslab.pack.Primitive;
import io.hyperslab.schema.Numbers;
import io.hyperslab.schema.ValueType;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Optional;

/** The eleven external types, with their tags in the header. */
enum NcType {
  BYTE(1, Primitive.INT8),
  CHAR(2, Primitive.CHAR),
  SHORT(3, Primitive.INT16),
  INT(4, Primitive.INT32),
  FLOAT(5, Primitive.FLOAT32),
  DOUBLE(6, Primitive.FLOAT64),
  UBYTE(7, Primitive.UINT8),
  USHORT(8, Primitive.UINT16),
  UINT(9, Primitive.UINT32),
  INT64(10, Primitive.INT64),
  UINT64(11, Primitive.UINT64);

  private static final List<NcType> ALL = List.of(values());

  final int tag;
  final Primitive primitive;
  final int sizeBytes;

  NcType(int tag, Primitive primitive) {
    this.tag = tag;
    this.primitive = primitive;
    this.sizeBytes = (int) primitive.sizeBytes();
  }

  static Optional<NcType> ofTag(int tag) {
    return tag >= 1 && tag <= ALL.size() ? Optional.of(ALL.get(tag - 1)) : Optional.empty();
  }

  static Optional<NcType> of(ValueType type) {
    if (type instanceof ValueType.Atomic(Primitive stored)) {
      for (NcType candidate : ALL) {
        if (candidate.primitive == stored) {
          return Optional.of(candidate);
        }
      }
    }
    return Optional.empty();
  }

  /** Reads values as the file holds them; the array is overwritten. */
  Numbers decode(byte[] bigEndian) {
    return Numbers.of(primitive, MemorySegment.ofArray(reorder(bigEndian)));
  }

  /** Returns values as the file holds them. */
  byte[] encode(Numbers values) {
    return reorder(values.bits().toArray(JAVA_BYTE));
  }

  // Header values are few and many are single, so a copy plan for each would cost more than this.
  private byte[] reorder(byte[] bytes) {
    if (sizeBytes > 1 && ByteOrder.nativeOrder().equals(ByteOrder.LITTLE_ENDIAN)) {
      for (int start = 0; start < bytes.length; start += sizeBytes) {
        for (int low = start, high = start + sizeBytes - 1; low < high; low++, high--) {
          byte held = bytes[low];
          bytes[low] = bytes[high];
          bytes[high] = held;
        }
      }
    }
    return bytes;
  }
}
