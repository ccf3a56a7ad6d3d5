package io.hyperslab.h5.filter;

import io.airlift.compress.v3.MalformedInputException;
import io.airlift.compress.v3.deflate.DeflateNativeCompressor;
import io.airlift.compress.v3.deflate.DeflateNativeDecompressor;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.zip.Adler32;

/**
 * zlib streams by libdeflate, which is loaded with this class. It sees only arrays on the heap,
 * never a file's mapping. Its streams are raw, so the wrapper is made and checked here.
 *
 * <pre>
 * stream = method:1 flags:1 deflated adler32:4
 * </pre>
 */
final class Libdeflate {
  /** False on a platform for which the jar holds no library. */
  static final boolean IS_LOADED = DeflateNativeDecompressor.isEnabled();

  private static final int HEADER_BYTES = 2;
  private static final int WRAPPER_BYTES = HEADER_BYTES + Integer.BYTES;
  private static final int NEEDS_DICTIONARY = 0x20;

  /** The JIT has a far faster Adler-32 than zlib, but only for callers that it sees often. */
  private static final int SUM_BYTES = 2048;

  // Each holds native memory, so there are only as many as were ever at work together.
  private static final Queue<DeflateNativeDecompressor> DECODERS = new ConcurrentLinkedQueue<>();
  private static final List<Queue<DeflateNativeCompressor>> ENCODERS = new ArrayList<>();

  static {
    for (int level = 0; level <= 9; level++) {
      ENCODERS.add(new ConcurrentLinkedQueue<>());
    }
  }

  private Libdeflate() {}

  /** Compresses the start of an array, and returns the stream's size. */
  static int deflate(int level, byte[] source, int sizeBytes, byte[] target, int roomBytes) {
    DeflateNativeCompressor encoder = ENCODERS.get(level).poll();
    encoder = encoder == null ? new DeflateNativeCompressor(level) : encoder;
    int rawBytes =
        encoder.compress(source, 0, sizeBytes, target, HEADER_BYTES, roomBytes - WRAPPER_BYTES);
    ENCODERS.get(level).add(encoder);
    int header = level < 2 ? 0x7801 : level < 6 ? 0x785e : level == 6 ? 0x789c : 0x78da;
    ByteBuffer.wrap(target)
        .putShort((short) header)
        .putInt(HEADER_BYTES + rawBytes, checksum(source, 0, sizeBytes));
    return rawBytes + WRAPPER_BYTES;
  }

  /**
   * Returns the size that a stream decodes to; or -1 if it is damaged, or does not end where its
   * bytes do, which this library cannot tell apart.
   */
  static int inflate(byte[] source, int from, int sizeBytes, byte[] target, int at, int roomBytes) {
    ByteBuffer stream = ByteBuffer.wrap(source);
    int header = sizeBytes > WRAPPER_BYTES ? stream.getChar(from) : 0;
    if ((header & 0x8f00) != 0x0800 || header % 31 != 0 || (header & NEEDS_DICTIONARY) != 0) {
      return -1;
    }
    DeflateNativeDecompressor decoder = DECODERS.poll();
    decoder = decoder == null ? new DeflateNativeDecompressor() : decoder;
    try {
      int decodedBytes =
          decoder.decompress(
              source, from + HEADER_BYTES, sizeBytes - WRAPPER_BYTES, target, at, roomBytes);
      int stored = stream.getInt(from + sizeBytes - Integer.BYTES);
      return stored == checksum(target, at, decodedBytes) ? decodedBytes : -1;
    } catch (MalformedInputException _) {
      return -1;
    } finally {
      DECODERS.add(decoder);
    }
  }

  private static int checksum(byte[] bytes, int from, int sizeBytes) {
    var sum = new Adler32();
    for (int done = 0; done < sizeBytes; done += Math.min(SUM_BYTES, sizeBytes - done)) {
      sum.update(bytes, from + done, Math.min(SUM_BYTES, sizeBytes - done));
    }
    return (int) sum.getValue();
  }
}
