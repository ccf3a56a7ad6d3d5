package io.hyperslab.h5.filter.zstd;

import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Bits that are read from the last to the first, after a closing 1. Before the first lie zeros. */
@SuppressWarnings("ByteBufferBackingArray") // the offset is added
final class BackwardBits {
  private static final VarHandle WORD =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private final byte[] bytes;
  private final int start;
  private int left;

  /** Takes the next bytes of a buffer. */
  BackwardBits(ByteBuffer in, int sizeBytes) throws IOException {
    ByteBuffer stream = FrameDecoder.take(in, sizeBytes);
    int last = Byte.toUnsignedInt(stream.get(sizeBytes - 1));
    FrameDecoder.require(last != 0, "a bit stream lacks its end mark");
    bytes = stream.array();
    start = stream.arrayOffset();
    left = Byte.SIZE * (sizeBytes - 1) + FrameDecoder.log2(last);
  }

  /** Returns the bits not yet read, which is negative once too many have been. */
  int left() {
    return left;
  }

  /** Returns the next 0 to 31 bits, and leaves them unread. */
  int peek(int count) {
    int low = left - count;
    int at = start + (low >> 3);
    if (low >= 0 && at <= bytes.length - Long.BYTES) {
      return (int) (((long) WORD.get(bytes, at) >>> (low & 7)) & ((1L << count) - 1));
    }
    int value = 0;
    for (int bit = left - 1; bit >= low; bit--) {
      value = value << 1 | (bit < 0 ? 0 : bytes[start + (bit >> 3)] >> (bit & 7) & 1);
    }
    return value;
  }

  void skip(int count) {
    left -= count;
  }

  int read(int count) {
    int value = peek(count);
    left -= count;
    return value;
  }
}
