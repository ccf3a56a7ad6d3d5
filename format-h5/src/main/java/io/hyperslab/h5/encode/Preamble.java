package io.hyperslab.h5.encode;

import static io.hyperslab.h5.disk.Source.UNDEFINED;
import static java.nio.charset.StandardCharsets.US_ASCII;

import io.hyperslab.h5.disk.Source;
import io.hyperslab.h5.disk.Superblock;
import java.io.IOException;
import java.util.Arrays;

/**
 * How the files that we create start. The first sector holds a version 2 superblock, whose flags
 * never say that a writer is at work, a mark by which we know a file as ours, and the journal's
 * anchor. The second holds the root group's header.
 */
public final class Preamble {
  /** The root group's object header, in a new file. */
  public static final int ROOT_ADDRESS = Allocator.SECTOR_BYTES;

  /** Where the root group's first block ends. */
  public static final int END = 2 * Allocator.SECTOR_BYTES;

  private static final byte[] MARK = Superblock.OWN_MARK.getBytes(US_ASCII);

  private Preamble() {}

  /** Returns the superblock that follows a user block of this size. */
  static Superblock superblock(long baseBytes) {
    return new Superblock(2, baseBytes, 8, 8, 0, UNDEFINED, baseBytes, END, ROOT_ADDRESS);
  }

  /** Returns the superblock, and the mark unless the file is to pass for another writer's. */
  static byte[] encode(long baseBytes, boolean isMarked) {
    var out = new Bytes().u64(Superblock.SIGNATURE).u8(2).u8(8).u8(8).u8(0);
    out.u64(baseBytes).u64(UNDEFINED).u64(baseBytes + END).u64(ROOT_ADDRESS);
    return out.checksum().put(MARK, isMarked ? MARK.length : 0).toArray();
  }

  /** Tells whether Hyperslab created a file. */
  public static boolean isOurs(Source source, Superblock superblock) throws IOException {
    long address = superblock.sizeBytes();
    return source.available(address, MARK.length) == MARK.length
        && Arrays.equals(MARK, source.readBytes(address, MARK.length, "a mark"));
  }
}
