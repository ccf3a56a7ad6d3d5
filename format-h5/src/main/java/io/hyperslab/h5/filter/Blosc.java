package io.hyperslab.h5.filter;

import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.h5.codec.Codec;
import io.hyperslab.schema.Filter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;

/**
 * The Blosc filter, of version 1. A chunk is cut into blocks, each of which may be shuffled by
 * bytes or bits, and is then compressed whole or as one stream for each byte of the element. A
 * stream that did not shrink is stored as it is. Numbers are little-endian.
 *
 * <pre>
 * chunk = version:1 codecVersion:1 flags:1 elementSize:1 totalSize:4 blockSize:4 storedSize:4
 *         (bytes | blockOffset:4* (streamSize:4 stream)*)
 * </pre>
 */
@SuppressWarnings("ByteBufferBackingArray") // a codec's buffers start where their arrays do
final class Blosc implements Codec {
  private static final int HEADER_BYTES = 16;
  private static final int BYTE_SHUFFLE = 1;
  private static final int PLAIN = 2;
  private static final int BIT_SHUFFLE = 4;
  private static final int RESERVED = 8;
  private static final int UNSPLIT = 16;
  private static final int MOST_STREAMS = 16;
  private static final int SHORTEST_STREAM_BYTES = 128;

  @Override
  public int id() {
    return Filter.BLOSC;
  }

  @Override
  public int decode(List<Integer> parameters, ByteBuffer source, ByteBuffer target)
      throws IOException {
    Codecs.require(source.limit() >= HEADER_BYTES, "it is too short to hold a header");
    int version = source.order(ByteOrder.LITTLE_ENDIAN).get(0) & 0xff;
    int flags = source.get(2) & 0xff;
    int elementBytes = source.get(3) & 0xff;
    int sizeBytes = Codecs.fitting(source.getInt(4), target);
    int blockBytes = source.getInt(8);
    Codecs.require(version == 1 || version == 2, "it is of the unknown version " + version);
    Codecs.require(
        (flags & RESERVED) == 0 && elementBytes > 0 && blockBytes > 0, "its header is not valid");
    Codecs.require(
        source.getInt(12) >= HEADER_BYTES && source.getInt(12) <= source.limit(),
        "the stream ends early");
    if ((flags & PLAIN) != 0) {
      Codecs.require(source.getInt(12) - HEADER_BYTES == sizeBytes, "its two sizes disagree");
      target.put(0, source, HEADER_BYTES, sizeBytes);
      return sizeBytes;
    }
    BlockDecoder decoder = decoder(flags >> 5);
    boolean splits =
        (flags & UNSPLIT) == 0
            && elementBytes <= MOST_STREAMS
            && blockBytes / elementBytes >= SHORTEST_STREAM_BYTES;
    Codecs.require(!splits || blockBytes % elementBytes == 0, "its blocks do not split evenly");
    byte[] block = new byte[Math.min(blockBytes, sizeBytes)];
    for (int at = 0, index = 0; at < sizeBytes; index++) {
      int wantedBytes = Math.min(blockBytes, sizeBytes - at);
      int streamBytes =
          splits && wantedBytes == blockBytes ? blockBytes / elementBytes : wantedBytes;
      int offset = source.getInt(HEADER_BYTES + Integer.BYTES * index);
      Codecs.require(offset > HEADER_BYTES && offset < source.limit(), "a block lies outside it");
      source.position(offset);
      for (int done = 0; done < wantedBytes; done += streamBytes) {
        int storedBytes = source.getInt();
        BlockDecoder own = storedBytes == streamBytes ? BlockDecoder::copy : decoder;
        own.take(source, storedBytes, block, done, streamBytes);
      }
      join(flags, elementBytes, block, wantedBytes, target.array(), at);
      at += wantedBytes;
    }
    return sizeBytes;
  }

  private static BlockDecoder decoder(int code) throws IOException {
    return switch (code) {
      case 0 -> MatchStream::bloscLz;
      case 1 -> Lz4::expand;
      case 2 -> MatchStream::snappy;
      case 3 -> Deflate::inflate;
      case 4 -> Zstandard::expand;
      default -> throw new UnsupportedFeatureException("Blosc's codec " + code + " is unknown");
    };
  }

  /** Blosc leaves the bits of a block in place unless its elements are a multiple of 8. */
  private static void join(
      int flags, int elementBytes, byte[] block, int sizeBytes, byte[] target, int at) {
    int count = sizeBytes / elementBytes;
    if ((flags & BYTE_SHUFFLE) != 0 && elementBytes > 1) {
      Shuffle.join(block, target, at, sizeBytes, elementBytes);
      return;
    }
    int joinedBytes = (flags & BIT_SHUFFLE) != 0 && count % 8 == 0 ? count * elementBytes : 0;
    BitShuffle.join(block, target, at, joinedBytes / elementBytes, elementBytes);
    System.arraycopy(block, joinedBytes, target, at + joinedBytes, sizeBytes - joinedBytes);
  }
}
