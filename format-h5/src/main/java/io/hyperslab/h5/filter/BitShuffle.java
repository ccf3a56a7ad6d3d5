package io.hyperslab.h5.filter;

import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.h5.codec.Codec;
import io.hyperslab.schema.Filter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The bitshuffle filter. Each block holds bit 0 of all its elements, then bit 1, and so on, and may
 * be compressed. Blocks have a multiple of 8 elements; the last few follow as they are. Numbers are
 * big-endian.
 *
 * <pre>
 * parameters = major minor elementSize [blockElements [compression]]
 * plain      = block* rest
 * compressed = totalSize:8 blockSize:4 (storedSize:4 block)* rest
 * </pre>
 */
@SuppressWarnings("ByteBufferBackingArray") // a codec's buffers start where their arrays do
final class BitShuffle implements Codec {
  @Override
  public int id() {
    return Filter.BITSHUFFLE;
  }

  @Override
  public int decode(List<Integer> parameters, ByteBuffer source, ByteBuffer target)
      throws IOException {
    Codecs.require(parameters.size() > 2 && parameters.get(2) > 0, "it has no element size");
    int elementBytes = parameters.get(2);
    BlockDecoder decoder = decoder(parameters.size() > 4 ? parameters.get(4) : 0);
    int sizeBytes = Codecs.fitting(decoder == null ? source.limit() : source.getLong(), target);
    int stated = parameters.size() > 3 ? parameters.get(3) : 0;
    int blockCount = decoder == null ? stated : source.getInt() / elementBytes;
    blockCount = blockCount == 0 ? Math.max(128, (8192 / elementBytes) & -8) : blockCount;
    Codecs.require(blockCount > 0 && blockCount % 8 == 0, "its blocks are no multiple of 8");
    Codecs.require(sizeBytes % elementBytes == 0, "it holds no whole number of elements");
    int left = (sizeBytes / elementBytes) & -8;
    byte[] rows = new byte[Math.min(blockCount, left) * elementBytes];
    int at = 0;
    while (left > 0) {
      int count = Math.min(blockCount, left);
      if (decoder == null) {
        source.get(rows, 0, count * elementBytes);
      } else {
        decoder.take(source, source.getInt(), rows, 0, count * elementBytes);
      }
      join(rows, target.array(), at, count, elementBytes);
      at += count * elementBytes;
      left -= count;
    }
    source.get(target.array(), at, sizeBytes - at);
    return sizeBytes;
  }

  private static @Nullable BlockDecoder decoder(int compression) throws IOException {
    return switch (compression) {
      case 0 -> null;
      case 2 -> Lz4::expand;
      case 3 -> Zstandard::expand;
      default ->
          throw new UnsupportedFeatureException(
              "bitshuffle's compression " + compression + " is neither LZ4 nor Zstandard");
    };
  }

  /** Turns rows of bits back into a multiple of 8 elements. */
  static void join(byte[] rows, byte[] elements, int at, int count, int elementBytes) {
    int rowBytes = count / 8;
    for (int plane = 0; plane < elementBytes; plane++) {
      for (int column = 0; column < rowBytes; column++) {
        long square = 0;
        for (int bit = 0; bit < 8; bit++) {
          square |= (rows[plane * count + bit * rowBytes + column] & 0xffL) << (8 * bit);
        }
        square = exchange(square, 7, 0x00aa00aa00aa00aaL);
        square = exchange(square, 14, 0x0000cccc0000ccccL);
        square = exchange(square, 28, 0x00000000f0f0f0f0L);
        for (int i = 0; i < 8; i++) {
          elements[at + (8 * column + i) * elementBytes + plane] = (byte) (square >>> (8 * i));
        }
      }
    }
  }

  /** Swaps the bits of a mask with those a distance above; three such steps transpose 8 by 8. */
  private static long exchange(long bits, int distance, long mask) {
    long different = (bits ^ (bits >>> distance)) & mask;
    return bits ^ different ^ (different << distance);
  }
}
