package io.hyperslab.h5.filter;

import io.hyperslab.h5.codec.Codec;
import io.hyperslab.schema.Filter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import net.jpountz.lz4.LZ4Factory;

/**
 * The LZ4 filter. Its numbers are big-endian, and a block that did not shrink is stored as it is.
 *
 * <pre>
 * chunk = totalSize:8 blockSize:4 (storedSize:4 block)*
 * </pre>
 */
@SuppressWarnings("ByteBufferBackingArray") // a codec's buffers start where their arrays do
final class Lz4 implements Codec {
  private static final LZ4Factory LIBRARY = LZ4Factory.safeInstance();
  private static final int BLOCK_BYTES = 1 << 30;

  @Override
  public int id() {
    return Filter.LZ4;
  }

  @Override
  public boolean canEncode(List<Integer> parameters) {
    return true;
  }

  /** Readers take the block size from the chunk, so the one in the parameters does not bind. */
  @Override
  public int encode(List<Integer> parameters, ByteBuffer source, ByteBuffer target) {
    target.putLong(source.limit()).putInt(Math.min(source.limit(), BLOCK_BYTES));
    for (int from = 0; from < source.limit(); ) {
      int sizeBytes = Math.min(BLOCK_BYTES, source.limit() - from);
      int at = target.position() + Integer.BYTES;
      int storedBytes =
          LIBRARY
              .fastCompressor()
              .compress(source.array(), from, sizeBytes, target.array(), at, target.limit() - at);
      if (storedBytes >= sizeBytes) {
        storedBytes = sizeBytes;
        target.put(at, source, from, sizeBytes);
      }
      target.putInt(storedBytes).position(at + storedBytes);
      from += sizeBytes;
    }
    return target.position();
  }

  @Override
  public int decode(List<Integer> parameters, ByteBuffer source, ByteBuffer target)
      throws IOException {
    int sizeBytes = Codecs.fitting(source.getLong(), target);
    long blockBytes = Integer.toUnsignedLong(source.getInt());
    for (int at = 0; at < sizeBytes; ) {
      int wantedBytes = (int) Math.min(blockBytes, sizeBytes - at);
      int storedBytes = source.getInt();
      BlockDecoder decoder = storedBytes == wantedBytes ? BlockDecoder::copy : Lz4::expand;
      decoder.take(source, storedBytes, target.array(), at, wantedBytes);
      at += wantedBytes;
    }
    return sizeBytes;
  }

  /** A {@link BlockDecoder}. */
  static int expand(byte[] source, int from, int sizeBytes, byte[] target, int at, int roomBytes) {
    return LIBRARY.safeDecompressor().decompress(source, from, sizeBytes, target, at, roomBytes);
  }
}
