package io.hyperslab.internal.storage;

import java.io.IOException;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Keeps a file's writes on huge folios.
 *
 * <p>Recent Linux kernels count an open file's faults that miss the page cache, less the pages that
 * read faults find there. Past 100 they give only small pages, and writing is five times slower.
 * Every fresh folio is a miss, so now and then this reads a little of one that was just written.
 * Reopening the file would reset the count too, but closing a descriptor drops the process's locks.
 */
final class CacheMisses {
  /** Well below 100, since threads and ranks may miss at once. */
  private static final int TOLERATED = 32;

  /** Over 100 pages, and too few to be mapped as one. */
  private static final int READ_BYTES = 512 << 10;

  private final OpenedFile opened;
  private final AtomicLong count = new AtomicLong();

  CacheMisses(OpenedFile opened) {
    this.opened = opened;
  }

  /** Notes that a folio was written. */
  void offset(long startBytes, long endBytes) throws IOException {
    if (count.incrementAndGet() < TOLERATED
        || endBytes - startBytes < READ_BYTES
        || !opened.limits().callsLinux(0)) {
      return;
    }
    count.set(0);
    opened.space().requireIntact();
    try (Mapper.Mapping some = opened.writer().map(startBytes, startBytes + READ_BYTES, false)) {
      if (some != null) {
        Linux.advise(some.memory, Linux.MADV_POPULATE_READ);
      }
    }
  }
}
