package io.hyperslab.internal.storage;

import io.hyperslab.internal.storage.Fetcher.Fetch;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;

/**
 * The blocks of a remote file that small reads used last. A block is entered when it is asked for,
 * so threads that miss it together share one request. Any thread may call.
 */
final class BlockCache {
  static final int BLOCK_BYTES = 32 << 10;

  /** A miss just after blocks that are here fetches as many more, up to this. */
  private static final int MOST_BLOCKS_AHEAD = 32;

  private static final long CAPACITY_BYTES =
      Math.min(32 << 20, Runtime.getRuntime().maxMemory() / 16);

  /** Blocks that came by one request, and that leave together. */
  private record Run(long first, int count, Fetch fetch) {}

  private final Fetcher fetcher;
  private final long sizeBytes;
  private final LinkedHashMap<Long, Run> blocks = new LinkedHashMap<>(16, 0.75f, true);

  BlockCache(Fetcher fetcher, long sizeBytes) {
    this.fetcher = fetcher;
    this.sizeBytes = sizeBytes;
  }

  /** Fills a buffer from a range within the file. */
  void read(long offsetBytes, ByteBuffer target) throws IOException {
    long last = (offsetBytes + target.remaining() - 1) / BLOCK_BYTES;
    for (long at = offsetBytes; target.hasRemaining(); ) {
      Run run = find(at / BLOCK_BYTES, last, true);
      byte[] bytes;
      try {
        bytes = run.fetch.await();
      } catch (IOException | RuntimeException e) {
        drop(run);
        throw e;
      }
      int from = (int) (at - run.first * BLOCK_BYTES);
      int count = Math.min(target.remaining(), bytes.length - from);
      target.put(bytes, from, count);
      at += count;
    }
  }

  /** Starts to fetch the blocks of a range. */
  synchronized void request(long startBytes, long endBytes) {
    long last = (Math.min(endBytes, sizeBytes) - 1) / BLOCK_BYTES;
    for (long block = startBytes / BLOCK_BYTES; block <= last; ) {
      Run run = find(block, last, false);
      block = run.first + run.count;
    }
  }

  /** Returns how many blocks can be requested without pushing each other out. */
  static long roomBlocks() {
    return CAPACITY_BYTES / BLOCK_BYTES / 2;
  }

  synchronized boolean holds(Extent range) {
    for (long block = range.startBytes() / BLOCK_BYTES;
        block * BLOCK_BYTES < range.endBytes();
        block++) {
      if (!blocks.containsKey(block)) {
        return false;
      }
    }
    return true;
  }

  private synchronized Run find(long first, long last, boolean readsAhead) {
    Run run = blocks.get(first);
    if (run != null) {
      return run;
    }
    int ahead = 0;
    while (readsAhead && ahead < MOST_BLOCKS_AHEAD && blocks.containsKey(first - ahead - 1)) {
      ahead++;
    }
    int count = 1;
    while (first + count <= last + ahead
        && count < Fetcher.REQUEST_BYTES / BLOCK_BYTES
        && (first + count) * BLOCK_BYTES < sizeBytes
        && !blocks.containsKey(first + count)) {
      count++;
    }
    while (!blocks.isEmpty() && (long) (blocks.size() + count) * BLOCK_BYTES > CAPACITY_BYTES) {
      drop(blocks.firstEntry().getValue());
    }
    long startBytes = first * BLOCK_BYTES;
    long lengthBytes = Math.min((long) count * BLOCK_BYTES, sizeBytes - startBytes);
    run = new Run(first, count, fetcher.start(new Extent(startBytes, lengthBytes)));
    for (int i = 0; i < count; i++) {
      blocks.put(first + i, run);
    }
    return run;
  }

  private synchronized void drop(Run run) {
    for (int i = 0; i < run.count; i++) {
      blocks.remove(run.first + i, run);
    }
  }
}
