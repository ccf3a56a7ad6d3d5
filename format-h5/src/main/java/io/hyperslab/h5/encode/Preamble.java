package io.hyperslab.h5.encode;

import static io.hyperslab.h5.disk.Source.UNDEFINED;
import static java.nio.charset.StandardCharsets.US_ASCII;

import io.hyperslab.h5.disk.Source;
import io.hyperslab.h5.disk.Superblock;
import java.io.IOException;
import java.util.Arrays;

/**
 * What comes before the root group: a version 2 superblock, whose flags never say that a writer is
 * at work, and a mark in unclaimed space by which we know a file as ours.
 */
public final class Preamble {
  /** The root group's object header. */
  public static final int ROOT_ADDRESS = 64;

  /** Where the root group's first block ends. */
  public static final int END = 1024;

  private static final byte[] MARK = Superblock.OWN_MARK.getBytes(US_ASCII);

  private Preamble() {}

  static byte[] encode(long endAddress) {
    var out = new Bytes().u64(Superblock.SIGNATURE).u8(2).u8(8).u8(8).u8(0);
    out.u64(0).u64(UNDEFINED).u64(endAddress).u64(ROOT_ADDRESS);
    return out.checksum().put(MARK).toArray();
  }

  /** Tells whether a file starts as ours do. */
  public static boolean isOurs(Source source, Superblock superblock) throws IOException {
    return superblock.baseBytes() == 0
        && source.available(0, ROOT_ADDRESS) == ROOT_ADDRESS
        && Arrays.equals(
            encode(superblock.endAddress()), source.readBytes(0, ROOT_ADDRESS, "the superblock"));
  }
}
