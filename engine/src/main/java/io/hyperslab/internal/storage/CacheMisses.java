package io.hyperslab.internal.storage;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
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
  /** With those of the next mapping, these stay below 100. */
  private static final int TOLERATED = 32;

  /** Over 100 pages, and too few to be mapped as one. */
  private static final int READ_BYTES = 512 << 10;

  private final OpenedFile opened;
  private final AtomicLong count = new AtomicLong();

  CacheMisses(OpenedFile opened) {
    this.opened = opened;
  }

  /** Notes that some folios were written, the first of them at the start of a range. */
  void offset(long folios, long startBytes, long endBytes) throws IOException {
    if (count.addAndGet(folios) < TOLERATED || endBytes - startBytes < READ_BYTES) {
      return;
    }
    count.set(0);
    opened.space().requireIntact();
    try (Arena arena = Arena.ofConfined()) {
      opened.writer().map(startBytes, READ_BYTES, arena).ifPresent(CacheMisses::touch);
    }
  }

  private static void touch(MemorySegment mapping) {
    Linux.advise(mapping, Linux.MADV_POPULATE_READ);
  }
}
