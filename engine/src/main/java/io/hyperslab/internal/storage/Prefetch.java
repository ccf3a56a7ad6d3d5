package io.hyperslab.internal.storage;

import io.hyperslab.internal.storage.Fetcher.Fetch;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the ranges that one read has announced coming, a bounded way ahead of the threads that take
 * them. Neighbours in the file share a request, whose bytes go once all of them have been taken.
 */
final class Prefetch {
  /** Ranges are joined only if they are due within this much of each other. */
  private static final long WINDOW_BYTES = Fetcher.AHEAD_BYTES / 2;

  private static final class Request {
    Extent range;
    int due;
    int place;
    int unfinished;
    int startedBytes;
    @Nullable Fetch fetch;

    Request(Extent range, int due) {
      this.range = range;
      this.due = due;
    }
  }

  private final Fetcher fetcher;
  private final List<Request> requests = new ArrayList<>();

  // All of these are guarded by this.
  private final Map<Extent, Request> untaken = new HashMap<>();
  private final Deque<byte[]> spare = new ArrayDeque<>();
  private int reached;
  private int started;
  private long aheadBytes;
  private long heldBytes;

  /** The ranges are distinct, and lie within the file. */
  Prefetch(Fetcher fetcher, List<Extent> ranges) {
    this.fetcher = fetcher;
    var window = new ArrayList<Integer>();
    long windowBytes = 0;
    for (int i = 0; i < ranges.size(); i++) {
      window.add(i);
      windowBytes += ranges.get(i).sizeBytes();
      if (windowBytes >= WINDOW_BYTES || i == ranges.size() - 1) {
        join(ranges, window);
        window.clear();
        windowBytes = 0;
      }
    }
    requests.sort(Comparator.comparingInt(request -> request.due));
    for (int i = 0; i < requests.size(); i++) {
      requests.get(i).place = i;
    }
    startMore();
  }

  private void join(List<Extent> ranges, List<Integer> window) {
    window.sort(Comparator.comparingLong(i -> ranges.get(i).startBytes()));
    Request last = null;
    // Gaps are held along with the ranges, so they may add only so much.
    long spareBytes = WINDOW_BYTES;
    for (int due : window) {
      Extent range = ranges.get(due);
      long gapBytes = last == null ? 0 : Math.max(0, range.startBytes() - last.range.endBytes());
      if (last == null
          || gapBytes > Math.min(Fetcher.GAP_BYTES, spareBytes)
          || range.endBytes() - last.range.startBytes() > Fetcher.REQUEST_BYTES) {
        last = new Request(range, due);
        requests.add(last);
      } else {
        long startBytes = last.range.startBytes();
        last.range =
            new Extent(startBytes, Math.max(last.range.endBytes(), range.endBytes()) - startBytes);
        last.due = Math.min(last.due, due);
        spareBytes -= gapBytes;
      }
      last.unfinished++;
      untaken.put(range, last);
    }
  }

  /**
   * Fills a buffer and returns true, if its range is on its way and nobody has taken it. Another
   * read of the same file may come for any range at any time, which must not unbound the memory.
   */
  boolean take(long offsetBytes, ByteBuffer target) throws IOException {
    Request request;
    Fetch fetch;
    synchronized (this) {
      request = untaken.remove(new Extent(offsetBytes, target.remaining()));
      if (request == null) {
        return false;
      }
      fetch = request.fetch;
      if (fetch == null) {
        request.unfinished--;
        return false;
      }
      while (reached <= request.place) {
        aheadBytes -= requests.get(reached++).startedBytes;
      }
      startMore();
    }
    byte[] bytes = fetch.await();
    target.put(bytes, (int) (offsetBytes - request.range.startBytes()), target.remaining());
    finish(request, bytes);
    return true;
  }

  private synchronized void finish(Request request, byte[] bytes) {
    if (--request.unfinished == 0) {
      request.fetch = null;
      heldBytes -= request.startedBytes;
      if (bytes.length == Fetcher.REQUEST_BYTES) {
        spare.push(bytes);
      }
      startMore();
    }
  }

  private synchronized void startMore() {
    while (!untaken.isEmpty() && started < requests.size() && hasRoom()) {
      Request next = requests.get(started++);
      if (next.unfinished > 0) {
        next.startedBytes = (int) next.range.sizeBytes();
        next.fetch = fetcher.start(next.range, room(next.startedBytes));
        aheadBytes += next.startedBytes;
        heldBytes += next.startedBytes;
      }
    }
  }

  /** Fresh memory costs more than the copy into it, so full-sized arrays are used again. */
  private byte[] room(int sizeBytes) {
    if (sizeBytes <= Fetcher.REQUEST_BYTES / 2 || sizeBytes > Fetcher.REQUEST_BYTES) {
      return new byte[sizeBytes];
    }
    return spare.isEmpty() ? new byte[Fetcher.REQUEST_BYTES] : spare.pop();
  }

  private boolean hasRoom() {
    return started - reached < Fetcher.AHEAD_RANGES
        && heldBytes < 3 * Fetcher.AHEAD_BYTES
        && aheadBytes + requests.get(started).range.sizeBytes() <= Fetcher.AHEAD_BYTES;
  }

  /**
   * Gives up the requests that no thread has come for. Another read may be waiting for the rest.
   */
  synchronized void cancel() {
    untaken.clear();
    for (Request request : requests.subList(reached, started)) {
      if (request.fetch != null) {
        request.fetch.cancel();
      }
    }
  }
}
