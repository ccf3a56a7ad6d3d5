package io.hyperslab.h5.filter;

import java.io.IOException;
import java.nio.ByteBuffer;

/** Decompresses one of the blocks that a filter has cut a chunk into. */
@FunctionalInterface
interface BlockDecoder {
  /** Returns the size decoded. Damage may also be an unchecked exception. */
  int decode(byte[] source, int from, int sizeBytes, byte[] target, int at, int roomBytes)
      throws IOException;

  /** Passes the next bytes of a codec's source, which must decode to exactly a size. */
  @SuppressWarnings("ByteBufferBackingArray") // a codec's buffers start where their arrays do
  default void take(ByteBuffer source, int storedBytes, byte[] target, int at, int wantedBytes)
      throws IOException {
    Codecs.require(storedBytes > 0, "a block is empty");
    Codecs.require(storedBytes <= source.remaining(), "a block passes the end of the chunk");
    int from = source.position();
    source.position(from + storedBytes);
    Codecs.require(
        decode(source.array(), from, storedBytes, target, at, wantedBytes) == wantedBytes,
        "a block ends early");
  }

  /** Stands for a block that is stored as it is. */
  static int copy(byte[] source, int from, int sizeBytes, byte[] target, int at, int roomBytes) {
    System.arraycopy(source, from, target, at, Math.min(sizeBytes, roomBytes));
    return sizeBytes;
  }
}
