package io.hyperslab.internal.ranks.onesided;

import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Slab;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;

/** One integer of any width, as a slab and as a {@code long}. */
public final class IntegerCell {
  private final long[] word;
  private final Slab slab;
  private final int spareBits;
  private final boolean signed;

  /** Refuses a type that is no integer, or that cannot hold the value. */
  public IntegerCell(Primitive type, long value) {
    signed =
        switch (type) {
          case INT8, INT16, INT32, INT64 -> true;
          case UINT8, UINT16, UINT32, UINT64 -> false;
          default ->
              throw new IllegalArgumentException(
                  type + " is no integer; use the form of this call that takes slabs");
        };
    long spareBytes = Long.BYTES - type.sizeBytes();
    spareBits = (int) spareBytes * Byte.SIZE;
    word = new long[] {value};
    if (value() != value) {
      throw new IllegalArgumentException("%s cannot hold %d".formatted(type, value));
    }
    boolean lowFirst = ByteOrder.nativeOrder().equals(ByteOrder.LITTLE_ENDIAN);
    slab = type.over(MemorySegment.ofArray(word), lowFirst ? 0 : spareBytes, 1);
  }

  /** The integer's memory. */
  public Slab slab() {
    return slab;
  }

  /** What the memory now holds. */
  public long value() {
    long raised = word[0] << spareBits;
    return signed ? raised >> spareBits : raised >>> spareBits;
  }
}
