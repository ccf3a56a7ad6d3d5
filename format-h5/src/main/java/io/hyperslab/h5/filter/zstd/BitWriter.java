package io.hyperslab.h5.filter.zstd;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Writes bits from the lowest up, into an array that has 8 bytes to spare. */
final class BitWriter {
  private static final VarHandle WORD =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private final byte[] bytes;
  private int at;
  private long pending;
  private int pendingBits;

  BitWriter(byte[] bytes) {
    this.bytes = bytes;
  }

  /** Adds a value that fits in 0 to 56 bits. */
  void write(long value, int count) {
    pending |= value << pendingBits;
    pendingBits += count;
    WORD.set(bytes, at, pending);
    at += pendingBits >> 3;
    pending >>>= pendingBits & -8;
    pendingBits &= 7;
  }

  /** Pads the last byte with zeros. */
  void align() {
    write(0, -pendingBits & 7);
  }

  /** Ends a stream that {@link BackwardBits} will read. */
  void close() {
    write(1, 1);
    align();
  }

  // The rest is for use between whole bytes.

  int position() {
    return at;
  }

  void seek(int position) {
    at = position;
  }

  void copy(byte[] source, int from, int sizeBytes) {
    System.arraycopy(source, from, bytes, at, sizeBytes);
    at += sizeBytes;
  }

  /** Sets a little-endian number for which room was left earlier. */
  void patch(int position, long value, int sizeBytes) {
    for (int i = 0; i < sizeBytes; i++) {
      bytes[position + i] = (byte) (value >>> (Byte.SIZE * i));
    }
  }
}
