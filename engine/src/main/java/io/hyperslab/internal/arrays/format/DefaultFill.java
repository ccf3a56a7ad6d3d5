package io.hyperslab.internal.arrays.format;

import io.hyperslab.pack.Primitive;
import io.hyperslab.schema.Numbers;
import java.lang.foreign.MemorySegment;
import java.util.Optional;

/** The values by which netCDF marks unwritten elements, where a variable declares none. */
public final class DefaultFill {
  private DefaultFill() {}

  /** Returns the one value for a type, if netCDF has that type. */
  public static Optional<Numbers> of(Primitive type) {
    MemorySegment bits =
        switch (type) {
          case INT8 -> MemorySegment.ofArray(new byte[] {-127});
          case UINT8 -> MemorySegment.ofArray(new byte[] {-1});
          case CHAR -> MemorySegment.ofArray(new byte[] {0});
          case INT16 -> MemorySegment.ofArray(new short[] {-32767});
          case UINT16 -> MemorySegment.ofArray(new short[] {-1});
          case INT32 -> MemorySegment.ofArray(new int[] {-2147483647});
          case UINT32 -> MemorySegment.ofArray(new int[] {-1});
          case INT64 -> MemorySegment.ofArray(new long[] {Long.MIN_VALUE + 2});
          case UINT64 -> MemorySegment.ofArray(new long[] {-2});
          case FLOAT32 -> MemorySegment.ofArray(new float[] {0x1.ep122f});
          case FLOAT64 -> MemorySegment.ofArray(new double[] {0x1.ep122});
          case FLOAT16, BYTE -> null;
        };
    return bits == null ? Optional.empty() : Optional.of(Numbers.of(type, bits));
  }
}
