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

  static final Superblock SUPERBLOCK =
      new Superblock(2, 0, 8, 8, 0, UNDEFINED, 0, END, ROOT_ADDRESS);

  private static final byte[] MARK = Superblock.OWN_MARK.getBytes(US_ASCII);

  private Preamble() {}

  /** Returns the superblock and the mark. */
  static byte[] encode() {
    var out = new Bytes().u64(Superblock.SIGNATURE).u8(2).u8(8).u8(8).u8(0);
    out.u64(0).u64(UNDEFINED).u64(END).u64(ROOT_ADDRESS);
    return out.checksum().put(MARK).toArray();
  }

  /** Tells whether Hyperslab created a file. */
  public static boolean isOurs(Source source, Superblock superblock) throws IOException {
    long address = superblock.sizeBytes();
    return source.available(address, MARK.length) == MARK.length
        && Arrays.equals(MARK, source.readBytes(address, MARK.length, "a mark"));
  }
}
