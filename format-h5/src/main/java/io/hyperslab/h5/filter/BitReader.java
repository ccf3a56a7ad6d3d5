package io.hyperslab.h5.filter;

import io.hyperslab.h5.disk.Cursor;
import java.io.IOException;
import java.nio.ByteBuffer;

/** Reads a stream of bits, each byte's highest first. */
@SuppressWarnings("ByteBufferBackingArray") // a codec's buffers start where their arrays do
final class BitReader {
  private final byte[] bytes;
  private final int end;
  private int position;
  private long window;
  private int windowBits;

  /** Starts at the buffer's position. */
  BitReader(ByteBuffer source) {
    bytes = source.array();
    position = source.position();
    end = source.limit();
  }

  /** Reads a number of 0 to 64 bits. */
  long read(int count) throws IOException {
    if (count > Integer.SIZE) {
      return read(count - Integer.SIZE) << Integer.SIZE | read(Integer.SIZE);
    }
    while (windowBits < count) {
      window = window << 8 | nextByte();
      windowBits += 8;
    }
    windowBits -= count;
    long value = window >>> windowBits;
    window &= (1L << windowBits) - 1;
    return value;
  }

  /** Counts the zeros before the next one, and passes that too. */
  long readUnary() throws IOException {
    long zeros = 0;
    while (window == 0) {
      zeros += windowBits;
      window = nextByte();
      windowBits = 8;
    }
    int oneAt = Cursor.log2(window);
    zeros += windowBits - 1 - oneAt;
    windowBits = oneAt;
    window ^= 1L << oneAt;
    return zeros;
  }

  private int nextByte() throws IOException {
    if (position >= end) {
      throw new IOException("the stream ends early");
    }
    return bytes[position++] & 0xff;
  }
}
