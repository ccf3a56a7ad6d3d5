package io.hyperslab.h5.filter;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.hyperslab.internal.arrays.chunk.ChunkBuffer;
import java.io.IOException;

/** The checksum filter: Fletcher's two sums over big-endian 16-bit words follow the chunk. */
final class Fletcher32 {
  static final int SIZE_BYTES = 4;

  /** Short enough that neither sum overflows a long before it is reduced. */
  private static final int RUN_BYTES = 1 << 20;

  private Fletcher32() {}

  static void append(ChunkBuffer chunk) {
    int sizeBytes = chunk.sizeBytes();
    int checksum = of(chunk.array(), sizeBytes);
    chunk.resize(sizeBytes + SIZE_BYTES);
    chunk.buffer().order(LITTLE_ENDIAN).putInt(sizeBytes, checksum);
  }

  static void verifyAndRemove(ChunkBuffer chunk) throws IOException {
    int sizeBytes = chunk.sizeBytes() - SIZE_BYTES;
    if (sizeBytes < 0) {
      throw new IOException("it is too short to hold a checksum");
    }
    int stored = chunk.buffer().order(LITTLE_ENDIAN).getInt(sizeBytes);
    int checksum = of(chunk.array(), sizeBytes);
    // Before HDF5 1.6.3, little-endian machines swapped the bytes of each sum.
    if (stored != checksum && stored != Integer.rotateLeft(Integer.reverseBytes(checksum), 16)) {
      throw new IOException("the checksum is %08x, but %08x is stored".formatted(checksum, stored));
    }
    chunk.resize(sizeBytes);
  }

  static int of(byte[] bytes, int sizeBytes) {
    long sum = 0;
    long sumOfSums = 0;
    int evenBytes = sizeBytes & -2;
    for (int at = 0; at < evenBytes; ) {
      for (int end = at + Math.min(RUN_BYTES, evenBytes - at); at < end; at += 2) {
        sum += (bytes[at] & 0xff) << 8 | (bytes[at + 1] & 0xff);
        sumOfSums += sum;
      }
      sum = reduce(sum);
      sumOfSums = reduce(sumOfSums);
    }
    if (evenBytes < sizeBytes) {
      sum += (bytes[evenBytes] & 0xff) << 8;
      sumOfSums += sum;
    }
    return (int) (reduce(sumOfSums) << 16 | reduce(sum));
  }

  /** Reduces as ones' complement addition does: only a sum of zeros gives 0. */
  private static long reduce(long sum) {
    return sum == 0 ? 0 : (sum - 1) % 0xffff + 1;
  }
}
