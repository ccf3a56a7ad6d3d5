package io.hyperslab.h5.filter.zstd;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import net.jpountz.xxhash.XXHashFactory;

/**
 * Decodes frames into one array, which is also their window. Numbers are little-endian.
 *
 * <pre>
 * frame = magic:4 flags:1 window:0..1 dictionary:0..4 contentSize:0..8 block+ checksum:0..4
 * block = (size * 8 + kind * 2 + last):3 content
 * </pre>
 */
public final class FrameDecoder {
  static final int BLOCK_BYTES = 128 * 1024;

  static final long MAGIC = 0xfd2fb528L;
  private static final long SKIPPABLE = 0x184d2a50L;
  static final int SINGLE_SEGMENT = 0x20;
  private static final int RESERVED = 0x08;
  private static final int HAS_CHECKSUM = 0x04;

  private FrameDecoder() {}

  /** Decodes all of a heap buffer into part of an array, and returns the size decoded. */
  public static int decode(ByteBuffer source, byte[] target, int start, int roomBytes)
      throws IOException {
    ByteBuffer in = source.slice();
    int at = start;
    while (in.hasRemaining()) {
      long magic = unsigned(in, 4);
      if ((magic & ~15L) == SKIPPABLE) {
        take(in, (int) unsigned(in, 4));
      } else {
        require(magic == MAGIC, "a frame lacks the signature");
        at = frame(in, target, at, start + roomBytes);
      }
    }
    return at - start;
  }

  private static int frame(ByteBuffer in, byte[] target, int start, int limit) throws IOException {
    int flags = (int) unsigned(in, 1);
    require((flags & RESERVED) == 0, "a frame sets a reserved bit");
    boolean single = (flags & SINGLE_SEGMENT) != 0;
    take(in, single ? 0 : 1);
    require(unsigned(in, (1 << (flags & 3)) >> 1) == 0, "a frame needs a dictionary");
    int sizeWidth = flags >> 6 == 0 && !single ? 0 : 1 << (flags >> 6);
    long contentBytes = unsigned(in, sizeWidth) + (sizeWidth == 2 ? 256 : 0);
    var literals = new Literals();
    var matches = new Matches(target, start, limit);
    int at = start;
    for (int header = 0; (header & 1) == 0; ) {
      header = (int) unsigned(in, 3);
      int sizeBytes = header >> 3;
      require(sizeBytes <= BLOCK_BYTES, "a block is too large");
      switch (header >> 1 & 3) {
        case 0 -> {
          requireRoom(sizeBytes, at, limit);
          take(in, sizeBytes).get(target, at, sizeBytes);
          at += sizeBytes;
        }
        case 1 -> {
          requireRoom(sizeBytes, at, limit);
          Arrays.fill(target, at, at + sizeBytes, (byte) unsigned(in, 1));
          at += sizeBytes;
        }
        case 2 -> {
          ByteBuffer block = take(in, sizeBytes);
          literals.read(block);
          at = matches.run(block, literals, at);
        }
        default -> throw new IOException("a block is of the reserved kind");
      }
    }
    require(sizeWidth == 0 || contentBytes == at - start, "a frame is not of its stated size");
    if ((flags & HAS_CHECKSUM) != 0) {
      long hash = XXHashFactory.safeInstance().hash64().hash(target, start, at - start, 0);
      require((int) unsigned(in, 4) == (int) hash, "the checksum does not match");
    }
    return at;
  }

  /** Passes some bytes, and returns them as a buffer of their own. */
  static ByteBuffer take(ByteBuffer in, int sizeBytes) throws IOException {
    require(sizeBytes >= 0 && sizeBytes <= in.remaining(), "the stream ends early");
    ByteBuffer part = in.slice(in.position(), sizeBytes);
    in.position(in.position() + sizeBytes);
    return part;
  }

  static long unsigned(ByteBuffer in, int sizeBytes) throws IOException {
    require(sizeBytes <= in.remaining(), "the stream ends early");
    long value = 0;
    for (int i = 0; i < sizeBytes; i++) {
      value |= Byte.toUnsignedLong(in.get()) << (Byte.SIZE * i);
    }
    return value;
  }

  static int log2(int value) {
    return Integer.SIZE - 1 - Integer.numberOfLeadingZeros(value);
  }

  static void requireRoom(int sizeBytes, int at, int limit) throws IOException {
    require(sizeBytes <= limit - at, "it expands past the bytes that a chunk holds");
  }

  static void require(boolean holds, String problem) throws IOException {
    if (!holds) {
      throw new IOException(problem);
    }
  }
}
