package io.hyperslab.h5.filter;

import io.hyperslab.h5.codec.Codec;
import io.hyperslab.schema.Filter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.zip.DataFormatException;
import java.util.zip.Deflater;
import java.util.zip.Inflater;

/**
 * The deflate filter: each chunk is one zlib stream. libdeflate serves where native access is
 * enabled, and the JDK elsewhere.
 */
@SuppressWarnings("ByteBufferBackingArray") // a codec's buffers start where their arrays do
final class Deflate implements Codec {
  /** A process that reads less than this is done before it would have linked libdeflate. */
  private static final long WORTH_LINKING_BYTES = 4 << 20;

  private static final AtomicLong INFLATED_BYTES = new AtomicLong();

  /** Set once linking is over, so that no reader waits for it. */
  private static volatile boolean isLinked;

  @Override
  public int id() {
    return Filter.DEFLATE;
  }

  @Override
  public boolean canEncode(List<Integer> parameters) {
    return !parameters.isEmpty() && parameters.getFirst() >= 0 && parameters.getFirst() <= 9;
  }

  @Override
  public int encode(List<Integer> parameters, ByteBuffer source, ByteBuffer target)
      throws IOException {
    int level = parameters.getFirst();
    int storedBytes =
        isNative()
            ? Libdeflate.deflate(
                level, source.array(), source.limit(), target.array(), target.limit())
            : 0;
    return storedBytes > 0 ? storedBytes : deflateInJdk(level, source, target);
  }

  /** Loads libdeflate if that may be done, and tells whether it serves. */
  static boolean isNative() {
    return Codecs.MAY_LOAD_NATIVE
        && Deflate.class.getModule().isNativeAccessEnabled()
        && Libdeflate.IS_LOADED;
  }

  static int deflateInJdk(int level, ByteBuffer source, ByteBuffer target) throws IOException {
    try (var deflater = new Deflater(level)) {
      deflater.setInput(source);
      deflater.finish();
      while (!deflater.finished()) {
        if (!target.hasRemaining()) {
          throw new IOException("a deflated chunk must be under 2 GiB");
        }
        deflater.deflate(target);
      }
      return target.position();
    }
  }

  @Override
  public int decode(List<Integer> parameters, ByteBuffer source, ByteBuffer target)
      throws IOException {
    return inflate(source.array(), 0, source.limit(), target.array(), 0, target.limit());
  }

  /** A {@link BlockDecoder}. What libdeflate refuses goes to the JDK, which says what is wrong. */
  static int inflate(byte[] source, int from, int sizeBytes, byte[] target, int at, int roomBytes)
      throws IOException {
    if (!isLinked) {
      long beforeBytes = INFLATED_BYTES.getAndAdd(roomBytes);
      if (beforeBytes < WORTH_LINKING_BYTES && beforeBytes + roomBytes >= WORTH_LINKING_BYTES) {
        isLinked = isNative() && Libdeflate.linkDecoder();
      }
    }
    int decodedBytes =
        isLinked ? Libdeflate.inflate(source, from, sizeBytes, target, at, roomBytes) : -1;
    return decodedBytes >= 0
        ? decodedBytes
        : inflateInJdk(source, from, sizeBytes, target, at, roomBytes);
  }

  static int inflateInJdk(
      byte[] source, int from, int sizeBytes, byte[] target, int at, int roomBytes)
      throws IOException {
    try (var inflater = new Inflater()) {
      inflater.setInput(source, from, sizeBytes);
      int decodedBytes = inflater.inflate(target, at, roomBytes);
      if (!inflater.finished() && inflater.inflate(new byte[1]) > 0) {
        throw Codecs.overflow(roomBytes);
      }
      if (!inflater.finished()) {
        throw new IOException("the stream ends early");
      }
      return decodedBytes;
    } catch (DataFormatException e) {
      throw new IOException(e.getMessage(), e);
    }
  }
}
