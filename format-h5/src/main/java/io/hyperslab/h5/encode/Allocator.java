package io.hyperslab.h5.encode;

import io.hyperslab.h5.disk.Cursor;

/**
 * Hands out a file's addresses. No address is handed out twice, so new space reads as zeros, and a
 * reader of an earlier commit never finds its structures replaced. Every rank allocates data in
 * step; rank 0 alone allocates metadata, during a commit, and then tells the others the new end.
 */
public final class Allocator {
  /** The most that a disk changes atomically, if it crosses no multiple of this. */
  public static final int SECTOR_BYTES = 512;

  /** The unit in which memory maps a file. */
  public static final int PAGE_BYTES = 4096;

  private final long alignmentBytes;
  private long end;

  // The padding before some aligned data, which metadata fills.
  private long gapStart;
  private long gapEnd;

  /** Starts at {@code end}. Data of half the alignment or more will be aligned; 0 means none. */
  public Allocator(long end, long alignmentBytes) {
    this.end = end;
    this.alignmentBytes = alignmentBytes;
  }

  /** Returns the first address that is not in use. */
  public long end() {
    return end;
  }

  /** Accepts the end that rank 0 reached. */
  public void advanceTo(long newEnd) {
    end = newEnd;
  }

  /** Allocates a dataset or chunk. Blocks of one size follow each other unless they are aligned. */
  public long data(long sizeBytes) {
    return take(
        sizeBytes, step(sizeBytes, Math.clamp(Long.lowestOneBit(sizeBytes), 1, PAGE_BYTES)));
  }

  /** Allocates a filtered chunk, which gains nothing from padding. */
  public long packed(long sizeBytes) {
    return take(sizeBytes, step(sizeBytes, 1));
  }

  /** Tells whether data of this size may start at an address. */
  public boolean isAligned(long address, long sizeBytes) {
    return address % step(sizeBytes, 1) == 0;
  }

  private long step(long sizeBytes, long otherwiseBytes) {
    return alignmentBytes > 0 && sizeBytes >= alignmentBytes / 2 ? alignmentBytes : otherwiseBytes;
  }

  /** Allocates whole pages. */
  public long pages(long sizeBytes) {
    return take(sizeBytes, PAGE_BYTES);
  }

  /** Allocates a structure; one that will be rewritten in place must be {@code inOneSector}. */
  long metadata(long sizeBytes, boolean inOneSector) {
    long address = inOneSector ? fitted(gapStart, sizeBytes) : gapStart;
    if (address + sizeBytes <= gapEnd) {
      gapStart = address + sizeBytes;
      return address;
    }
    return take(sizeBytes, inOneSector && !isInOneSector(end, sizeBytes) ? SECTOR_BYTES : 1);
  }

  /** Checks a range that is no longer in use. */
  void free(long address, long sizeBytes) {
    if (address < 0 || sizeBytes < 0 || sizeBytes > end - address) {
      throw new IllegalArgumentException(sizeBytes + " bytes at " + address + " were never in use");
    }
  }

  /** Tells whether a power loss leaves this range all old or all new. */
  public static boolean isInOneSector(long address, long sizeBytes) {
    return address % SECTOR_BYTES + sizeBytes <= SECTOR_BYTES;
  }

  /** Tells whether a kill leaves this range all old or all new. */
  static boolean isInOnePage(long address, long sizeBytes) {
    return address % PAGE_BYTES + sizeBytes <= PAGE_BYTES;
  }

  private static long fitted(long address, long sizeBytes) {
    return isInOneSector(address, sizeBytes) ? address : Cursor.align(address, SECTOR_BYTES);
  }

  private long take(long sizeBytes, long stepBytes) {
    long address = Math.ceilDiv(end, stepBytes) * stepBytes;
    if (address - end > gapEnd - gapStart) {
      gapStart = end;
      gapEnd = address;
    }
    end = Math.addExact(address, sizeBytes);
    return address;
  }
}
