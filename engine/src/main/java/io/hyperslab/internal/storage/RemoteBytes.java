package io.hyperslab.internal.storage;

import io.hyperslab.internal.storage.Fetcher.Fetch;
import io.hyperslab.source.ByteSource;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * A source whose every read is a round trip. Small reads go through a cache of blocks; the ranges
 * of a large one are joined, and fetched many at once while the first are being used.
 */
public final class RemoteBytes extends SourceBytes {
  /** Up to this size a lone read is likely to be followed by one of its neighbours. */
  private static final int CACHED_BYTES = 2 * BlockCache.BLOCK_BYTES;

  /** How much of what follows an expected structure is expected with it. */
  private static final int STRUCTURE_BYTES = 8 << 10;

  private record Coming(Gather gather, Fetch fetch) {}

  private final long sizeBytes;
  private final Fetcher fetcher;
  private final BlockCache cache;
  private final List<Prefetch> prefetches = new CopyOnWriteArrayList<>();

  /** Takes over a source, and makes at most {@code concurrency} requests of it at once. */
  public RemoteBytes(ByteSource source, Path name, int concurrency) throws IOException {
    super(source, name);
    sizeBytes = source.sizeBytes();
    fetcher = new Fetcher(this, concurrency);
    cache = new BlockCache(fetcher, sizeBytes);
  }

  @Override
  public long sizeBytes() {
    return sizeBytes;
  }

  @Override
  public boolean isRemote() {
    return true;
  }

  @Override
  public void readBytes(long offsetBytes, ByteBuffer target) throws IOException {
    requirePresent(Storage.requireRange(offsetBytes, target.remaining()));
    for (Prefetch prefetch : prefetches) {
      if (prefetch.take(offsetBytes, target)) {
        return;
      }
    }
    var range = new Extent(offsetBytes, target.remaining());
    if (range.sizeBytes() <= CACHED_BYTES || cache.holds(range)) {
      cache.read(offsetBytes, target);
      return;
    }
    Fetch fetch = fetcher.start(range);
    try {
      target.put(fetch.await());
    } finally {
      fetch.cancel();
    }
  }

  @Override
  public void read(List<Transfer> transfers) throws IOException {
    Sweep sweep = sweep(transfers);
    var coming = new ArrayDeque<Coming>();
    long aheadBytes = 0;
    boolean isFirst = true;
    try {
      for (Gather next;
          (next = Gather.next(sweep, Fetcher.GAP_BYTES, Fetcher.REQUEST_BYTES)) != null;
          isFirst = false) {
        Extent range = next.range();
        boolean isAlone = isFirst && sweep.nextOffsetBytes() == Sweep.DONE;
        if ((isAlone && range.sizeBytes() <= CACHED_BYTES) || cache.holds(range)) {
          byte[] bytes = new byte[(int) range.sizeBytes()];
          cache.read(range.startBytes(), ByteBuffer.wrap(bytes));
          next.deliver(bytes);
          continue;
        }
        coming.add(new Coming(next, fetcher.start(range)));
        aheadBytes += range.sizeBytes();
        while (aheadBytes > Fetcher.AHEAD_BYTES || coming.size() > Fetcher.AHEAD_RANGES) {
          aheadBytes -= deliver(coming.remove());
        }
      }
      while (!coming.isEmpty()) {
        deliver(coming.remove());
      }
    } finally {
      coming.forEach(abandoned -> abandoned.fetch.cancel());
    }
  }

  private static long deliver(Coming next) throws IOException {
    next.gather.deliver(next.fetch.await());
    return next.gather.range().sizeBytes();
  }

  /** A range that no valid file holds is left to its own read, which says what is wrong. */
  @Override
  public Closeable prefetch(List<Extent> ranges) {
    List<Extent> wanted =
        ranges.stream()
            .filter(range -> range.startBytes() >= 0 && range.sizeBytes() > 0)
            .filter(range -> range.sizeBytes() <= sizeBytes - range.startBytes())
            .filter(range -> range.sizeBytes() <= Fetcher.AHEAD_BYTES && !cache.holds(range))
            .distinct()
            .toList();
    if (wanted.size() < 2) {
      return () -> {};
    }
    var prefetch = new Prefetch(fetcher, wanted);
    prefetches.add(prefetch);
    return () -> {
      prefetches.remove(prefetch);
      prefetch.cancel();
    };
  }

  @Override
  public void expectMetadata(long[] offsetsBytes) {
    long[] sorted = Arrays.stream(offsetsBytes).filter(at -> at >= 0 && at < sizeBytes).toArray();
    Arrays.sort(sorted);
    long roomBlocks = BlockCache.roomBlocks();
    for (int i = 0; i < sorted.length && roomBlocks > 0; i++) {
      long startBytes = sorted[i];
      while (i + 1 < sorted.length
          && sorted[i + 1] - sorted[i] <= BlockCache.BLOCK_BYTES
          && sorted[i] - startBytes < Fetcher.REQUEST_BYTES / 4) {
        i++;
      }
      long endBytes = sorted[i] + STRUCTURE_BYTES;
      cache.request(startBytes, endBytes);
      roomBlocks -= endBytes / BlockCache.BLOCK_BYTES - startBytes / BlockCache.BLOCK_BYTES + 1;
    }
  }

  @Override
  public void close() throws IOException {
    fetcher.stop();
    super.close();
  }
}
