package io.hyperslab.h5.filter;

import io.hyperslab.h5.codec.Codec;
import io.hyperslab.schema.Filter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import net.jpountz.lz4.LZ4Factory;
import net.jpountz.lz4.LZ4SafeDecompressor;

/**
 * The LZ4 filter. Its numbers are big-endian, and a block that did not shrink is stored as it is.
 *
 * <pre>
 * chunk = totalSize:8 blockSize:4 (storedSize:4 block)*
 * </pre>
 */
@SuppressWarnings("ByteBufferBackingArray") // a codec's buffers start where their arrays do
final class Lz4 implements Codec {
  private static final LZ4SafeDecompressor BLOCKS = LZ4Factory.safeInstance().safeDecompressor();

  @Override
  public int id() {
    return Filter.LZ4;
  }

  @Override
  public int decode(List<Integer> parameters, ByteBuffer source, ByteBuffer target)
      throws IOException {
    int sizeBytes = Codecs.fitting(source.getLong(), target);
    long blockBytes = Integer.toUnsignedLong(source.getInt());
    for (int at = 0; at < sizeBytes; ) {
      int wantedBytes = (int) Math.min(blockBytes, sizeBytes - at);
      int storedBytes = source.getInt();
      int from = source.position();
      source.position(from + storedBytes);
      if (storedBytes <= 0) {
        throw new IOException("a block is empty");
      } else if (storedBytes == wantedBytes) {
        target.put(at, source, from, storedBytes);
      } else if (BLOCKS.decompress(
              source.array(), from, storedBytes, target.array(), at, wantedBytes)
          != wantedBytes) {
        throw new IOException("a block ends early");
      }
      at += wantedBytes;
    }
    return sizeBytes;
  }
}
