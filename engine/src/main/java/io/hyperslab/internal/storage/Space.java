package io.hyperslab.internal.storage;

import io.hyperslab.HyperslabException;
import java.io.Closeable;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;

/**
 * A file's length and blocks, which any thread or process may add to at any time.
 *
 * <p>Growth never sets the length, since that could shrink a file that a peer has just extended. It
 * uses {@code fallocate}, and failing that writes a zero as the last byte, which must be the
 * caller's own.
 */
final class Space implements Closeable {
  private static final int FILL_STEP_BYTES = 256 << 10;
  private static final long MOST_AHEAD_BYTES = 64 << 20;
  private static final int UNOPENED = -2;

  private final FileHandle file;
  private final StorageLimits limits;
  private int descriptor = UNOPENED;

  /** The file was at least this long, so a shorter one has been truncated. */
  private volatile long floorBytes;

  /** From here on, the file had no data when it was opened and has none from this rank. */
  private long freshBytes;

  /** The length that a format will give the file, and cut it to in the end; else 0. */
  private volatile long promisedBytes;

  // The latest range that this rank knows to have its blocks.
  private long reservedFrom;
  private long reservedTo;

  /** Whether {@code fallocate} has worked, which shows that the file system has it. */
  private boolean proven;

  private boolean lacksKeepSize;
  private boolean lacksFallocate;

  /** Why the latest {@code fallocate} failed, unless for want of support; else 0. */
  private int error;

  Space(FileHandle file, StorageLimits limits) throws IOException {
    this.file = file;
    this.limits = limits;
    floorBytes = file.sizeBytes();
    freshBytes = floorBytes;
  }

  /** Fails if another program has truncated the file, which a later write would hide. */
  long requireIntact() throws IOException {
    long floor = floorBytes;
    long sizeBytes = file.sizeBytes();
    if (sizeBytes < floor) {
      throw new HyperslabException(
          "%s was truncated from %d to %d bytes while it was being written"
              .formatted(file.name(), floor, sizeBytes));
    }
    return sizeBytes;
  }

  /** Makes the file at least this long, without blocks for the new part. */
  synchronized void grow(long sizeBytes) throws IOException {
    if (requireIntact() < sizeBytes && !(proven && allocate(sizeBytes - 1, sizeBytes))) {
      file.write(sizeBytes - 1, ByteBuffer.allocate(1));
    }
    expectLength(sizeBytes);
  }

  /**
   * Tries to give a range its blocks, extending the file if need be. Where a format will trim the
   * file, a rank that keeps moving up gets as much again, and the end of the folio: the page cache
   * gives a large one only to a range that the file wholly spans.
   */
  synchronized boolean reserveAhead(long startBytes, long endBytes) throws IOException {
    if (startBytes >= reservedFrom && endBytes <= reservedTo) {
      return true;
    }
    if (!limits.callsLinux(endBytes - Math.min(startBytes, floorBytes))) {
      return false;
    }
    requireIntact();
    long folioBytes = limits.folioBytes();
    boolean follows = startBytes >= reservedFrom && startBytes <= reservedTo + folioBytes;
    long from = follows ? Math.min(startBytes, reservedTo) : startBytes;
    long aheadBytes = follows ? Math.min(reservedTo - reservedFrom, MOST_AHEAD_BYTES) : 0;
    long to = endBytes;
    if (promisedBytes > 0 && endBytes >= folioBytes) {
      to = Sweep.boundaryAfter(endBytes + aheadBytes - 1, folioBytes);
    }
    if (!allocate(from, to)) {
      if (to == endBytes || !allocate(from, endBytes)) {
        return false;
      }
      to = endBytes;
    }
    reservedFrom = follows ? reservedFrom : from;
    reservedTo = to;
    return true;
  }

  private boolean allocate(long startBytes, long endBytes) {
    if (descriptor == UNOPENED) {
      descriptor = file.openNatively();
    }
    error = 0;
    if (descriptor < 0 || lacksFallocate) {
      return false;
    }
    // Keeping the size cannot hide a truncation, but NFS 4.2 has only the mode that extends.
    boolean extend = endBytes > floorBytes || lacksKeepSize;
    error = Linux.fallocate(descriptor, startBytes, endBytes - startBytes, extend);
    if (Linux.isUnsupported(error)) {
      lacksFallocate = extend;
      lacksKeepSize = true;
      return allocate(startBytes, endBytes);
    }
    if (error == 0) {
      expectLength(endBytes);
      proven = true;
    }
    return error == 0;
  }

  /**
   * Gives a range its blocks or fails, while nobody else writes. Without {@code fallocate} it
   * writes zeros past the end of the file, and leaves earlier holes to the writes themselves.
   */
  synchronized void reserve(long startBytes, long endBytes) throws IOException {
    long sizeBytes = requireIntact();
    if (limits.nativeCalls() && allocate(startBytes, endBytes)) {
      return;
    }
    if (error != 0) {
      throw new HyperslabException(
          "%s: cannot reserve %d bytes at byte %d: %s"
              .formatted(file.name(), endBytes - startBytes, startBytes, Linux.describe(error)));
    }
    ByteBuffer zeros = ByteBuffer.allocate(Math.clamp(endBytes - sizeBytes, 0, FILL_STEP_BYTES));
    for (long at = Math.max(startBytes, sizeBytes); at < endBytes; at += FILL_STEP_BYTES) {
      file.write(at, zeros.slice(0, (int) Math.min(endBytes - at, FILL_STEP_BYTES)));
    }
    expectLength(endBytes);
  }

  /** Notes a write, and returns whether it is likely the first to its pages. */
  synchronized boolean claimFresh(long startBytes, long endBytes) {
    boolean fresh = freshBytes <= startBytes;
    freshBytes = Math.max(freshBytes, endBytes);
    return fresh;
  }

  void promise(long sizeBytes) {
    promisedBytes = sizeBytes;
  }

  /** Reads by position. What is promised but not there yet reads as zeros. */
  void read(long offsetBytes, MemorySegment target) throws IOException {
    long endBytes = offsetBytes + target.byteSize();
    long presentBytes = target.byteSize();
    if (endBytes > floorBytes && endBytes <= promisedBytes) {
      presentBytes = Math.clamp(requireIntact() - offsetBytes, 0, presentBytes);
      target.asSlice(presentBytes).fill((byte) 0);
    }
    file.read(offsetBytes, target.asSlice(0, presentBytes).asByteBuffer());
  }

  /** Accepts that the ranks are cutting the file to this length on purpose. */
  synchronized void expectCut(long sizeBytes) {
    floorBytes = Math.min(floorBytes, sizeBytes);
    freshBytes = Math.min(freshBytes, sizeBytes);
    reservedFrom = 0;
    reservedTo = 0;
  }

  /** Notes that the file has been this long. */
  synchronized void expectLength(long sizeBytes) {
    floorBytes = Math.max(floorBytes, sizeBytes);
  }

  @Override
  public synchronized void close() throws IOException {
    int closing = descriptor;
    descriptor = -1;
    if (closing >= 0) {
      file.closeUnlocked(() -> Linux.close(closing));
    }
  }
}
