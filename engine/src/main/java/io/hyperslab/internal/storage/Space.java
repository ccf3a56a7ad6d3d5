package io.hyperslab.internal.storage;

import io.hyperslab.HyperslabException;
import io.hyperslab.internal.ranks.vote.Agreement.Step;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/**
 * A file's length and blocks, which any thread or process may add to at any time.
 *
 * <p>Growth never sets the length, since that could shrink a file that a peer has just extended. It
 * uses {@code fallocate}. Failing that it writes a zero as the last byte, and then everything that
 * extends the file takes a lock, so that the zero cannot land on a peer's data.
 */
final class Space implements Closeable {
  /** The growth lock covers a byte that no file reaches. */
  private static final long LOCK_OFFSET_BYTES = Long.MAX_VALUE - 2;

  private static final int FILL_STEP_BYTES = 256 << 10;

  private final FileHandle file;

  /** Keeps the descriptor's number from being reused while a call has it. */
  private final ReentrantReadWriteLock descriptorUse = new ReentrantReadWriteLock();

  private int descriptor;

  /** The file was at least this long, so a shorter one has been truncated. */
  private final AtomicLong floorBytes;

  /** From here on, the file had no data when it was opened and has none from this rank. */
  private final AtomicLong freshBytes;

  /** Whether {@code fallocate} has worked, which shows that the file system has it. */
  private volatile boolean proven;

  Space(FileHandle file, boolean allocates) throws IOException {
    this.file = file;
    this.floorBytes = new AtomicLong(file.sizeBytes());
    this.freshBytes = new AtomicLong(floorBytes.get());
    this.descriptor = allocates ? Linux.openForWriting(file.path()) : -1;
  }

  /** Fails if another program has truncated the file, which a later write would hide. */
  long requireIntact() throws IOException {
    long floor = floorBytes.get();
    long sizeBytes = file.sizeBytes();
    if (sizeBytes < floor) {
      throw new HyperslabException(
          "%s was truncated from %d to %d bytes while it was being written"
              .formatted(file.name(), floor, sizeBytes));
    }
    return sizeBytes;
  }

  /** Makes the file at least this long, without blocks for the new part. */
  void grow(long sizeBytes) throws IOException {
    if (requireIntact() < sizeBytes && !allocate(sizeBytes - 1, 1)) {
      underGrowthLock(() -> {
        if (requireIntact() < sizeBytes) {
          file.write(sizeBytes - 1, ByteBuffer.allocate(1));
        }
      });
    }
    raise(floorBytes, sizeBytes);
  }

  /** Runs positional writes that end at this byte, and may extend the file. */
  void extend(long endBytes, Step writes) throws IOException {
    if (requireIntact() >= endBytes || proven) {
      writes.run();
    } else {
      underGrowthLock(writes);
    }
    raise(floorBytes, endBytes);
  }

  /** Tries to give a range its blocks, extending the file if need be. */
  boolean allocate(long offsetBytes, long lengthBytes) {
    Lock use = descriptorUse.readLock();
    use.lock();
    try {
      long endBytes = offsetBytes + lengthBytes;
      if (descriptor < 0
          || !Linux.fallocate(descriptor, offsetBytes, lengthBytes, endBytes > floorBytes.get())) {
        return false;
      }
      raise(floorBytes, endBytes);
      proven = true;
      return true;
    } finally {
      use.unlock();
    }
  }

  /**
   * Gives a range its blocks or fails. Without {@code fallocate} it writes zeros past the end of
   * the file, and leaves earlier holes, which a peer may be filling, to the writes themselves.
   */
  void reserve(long offsetBytes, long lengthBytes) throws IOException {
    long endBytes = offsetBytes + lengthBytes;
    long sizeBytes = requireIntact();
    if (allocate(offsetBytes, lengthBytes)) {
      return;
    }
    if (proven) {
      throw new HyperslabException(
          "%s: cannot reserve %d bytes at byte %d: No space left on device, or a limit was reached"
              .formatted(file.name(), lengthBytes, offsetBytes));
    }
    if (sizeBytes < endBytes) {
      underGrowthLock(() -> fill(Math.max(offsetBytes, requireIntact()), endBytes));
    }
    raise(floorBytes, endBytes);
  }

  private void fill(long startBytes, long endBytes) throws IOException {
    ByteBuffer zeros = ByteBuffer.allocate(Math.clamp(endBytes - startBytes, 0, FILL_STEP_BYTES));
    for (long at = startBytes; at < endBytes; at += FILL_STEP_BYTES) {
      file.write(at, zeros.slice(0, (int) Math.min(endBytes - at, FILL_STEP_BYTES)));
    }
  }

  /** Notes a write, and returns whether it is likely the first to its pages. */
  boolean claimFresh(long startBytes, long endBytes) {
    return freshBytes.getAndAccumulate(endBytes, Math::max) <= startBytes;
  }

  /** Accepts that the ranks are cutting the file to this length on purpose. */
  void expectCut(long sizeBytes) {
    floorBytes.accumulateAndGet(sizeBytes, Math::min);
    freshBytes.accumulateAndGet(sizeBytes, Math::min);
  }

  /** Notes that a peer has made the file this long. */
  void expectLength(long sizeBytes) {
    raise(floorBytes, sizeBytes);
  }

  private void underGrowthLock(Step step) throws IOException {
    file.locked(LOCK_OFFSET_BYTES, 1, false, step);
  }

  private static void raise(AtomicLong mark, long bytes) {
    mark.accumulateAndGet(bytes, Math::max);
  }

  @Override
  public void close() throws IOException {
    Lock use = descriptorUse.writeLock();
    int closing;
    use.lock();
    try {
      closing = descriptor;
      descriptor = -1;
    } finally {
      use.unlock();
    }
    if (closing >= 0) {
      file.closeUnlocked(() -> Linux.close(closing));
    }
  }
}
