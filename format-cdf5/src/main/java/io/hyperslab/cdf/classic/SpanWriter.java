package io.hyperslab.cdf.classic;

import io.hyperslab.internal.arrays.format.OpenFile;
import io.hyperslab.internal.storage.ByteStore;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** Writes one rank's share of a range of a file, joining neighbouring spans into large writes. */
final class SpanWriter {
  static final int BUFFER_BYTES = 1 << 18;

  final long fromBytes;
  final long toBytes;
  private final ByteStore storage;
  private final boolean blank;
  private final byte[] buffer;
  private long bufferStartBytes;
  private int heldBytes;

  /**
   * Shares a range among the ranks, in whole pages so that two hosts never dirty one.
   *
   * @param blank whether the range is known to read as zeros, which then need no writing
   */
  SpanWriter(ByteStore storage, OpenFile file, long startBytes, long endBytes, boolean blank) {
    this.storage = storage;
    this.blank = blank;
    long shareBytes = Math.ceilDiv(endBytes - startBytes, file.rankCount());
    fromBytes = boundary(startBytes, endBytes, shareBytes * file.rank());
    toBytes = boundary(startBytes, endBytes, shareBytes * (file.rank() + 1));
    buffer = new byte[(int) Math.min(BUFFER_BYTES, toBytes - fromBytes)];
  }

  private static long boundary(long startBytes, long endBytes, long afterBytes) {
    return afterBytes >= endBytes - startBytes
        ? endBytes
        : Math.max(startBytes, (startBytes + afterBytes) & -HeaderSwap.PAGE_BYTES);
  }

  /** Gives the bytes of a span. */
  @FunctionalInterface
  interface Content {
    void copy(long fromSpanByte, byte[] target, int targetOffset, int length) throws IOException;
  }

  /** Returns one value, over and over. */
  static Content repeating(byte[] value) {
    return (fromSpanByte, target, targetOffset, length) -> {
      int done = Math.min(length, value.length);
      for (int i = 0; i < done; i++) {
        target[targetOffset + i] = value[(int) ((fromSpanByte + i) % value.length)];
      }
      for (; done < length; done *= 2) {
        System.arraycopy(
            target, targetOffset, target, targetOffset + done, Math.min(done, length - done));
      }
    };
  }

  /** Writes the part of a span that lies in this rank's share. */
  void put(long offsetBytes, long lengthBytes, Content content) throws IOException {
    long end = Math.min(toBytes, offsetBytes + lengthBytes);
    for (long at = Math.max(fromBytes, offsetBytes); at < end; ) {
      if (at != bufferStartBytes + heldBytes || heldBytes == buffer.length) {
        flush();
        bufferStartBytes = at;
      }
      int length = (int) Math.min(end - at, buffer.length - heldBytes);
      content.copy(at - offsetBytes, buffer, heldBytes, length);
      heldBytes += length;
      at += length;
    }
  }

  void flush() throws IOException {
    if (heldBytes > 0 && !(blank && holdsOnlyZeros())) {
      storage.writeBytes(bufferStartBytes, ByteBuffer.wrap(buffer, 0, heldBytes));
    }
    heldBytes = 0;
  }

  private boolean holdsOnlyZeros() {
    return buffer[0] == 0 && Arrays.equals(buffer, 0, heldBytes - 1, buffer, 1, heldBytes);
  }
}
