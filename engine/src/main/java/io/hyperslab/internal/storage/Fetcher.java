package io.hyperslab.internal.storage;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;

/** Reads ranges of a remote source in the background, a bounded number at once. */
final class Fetcher {
  /** Ranges this close together cost less as one request. */
  static final int GAP_BYTES = 64 << 10;

  /**
   * The most that one request asks for: one connection alone is slow. With its header, an array of
   * a full MiB would take two of a small heap's regions.
   */
  static final int REQUEST_BYTES = (1 << 20) - 64;

  /** How far one read fetches ahead of what it has used. */
  static final long AHEAD_BYTES = Math.min(32 << 20, Runtime.getRuntime().maxMemory() / 16);

  /** However small the ranges, a read keeps no more than this many ahead. */
  static final int AHEAD_RANGES = 1024;

  private final SourceBytes source;
  private final Semaphore requests;
  private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();

  /** Bytes that are on their way. */
  static final class Fetch {
    private final byte[] bytes;
    private final List<Future<?>> parts = new ArrayList<>(1);

    Fetch(byte[] bytes) {
      this.bytes = bytes;
    }

    byte[] await() throws IOException {
      for (Future<?> part : parts) {
        Futures.await(part);
      }
      return bytes;
    }

    void cancel() {
      for (Future<?> part : parts) {
        part.cancel(true);
      }
    }
  }

  Fetcher(SourceBytes source, int concurrency) {
    this.source = source;
    requests = new Semaphore(concurrency, true);
  }

  Fetch start(Extent range) {
    return start(range, new byte[Math.toIntExact(range.sizeBytes())]);
  }

  /** Fetches a range to the start of an array. */
  Fetch start(Extent range, byte[] room) {
    var fetch = new Fetch(room);
    for (long at = 0; at < range.sizeBytes(); at += REQUEST_BYTES) {
      long offsetBytes = range.startBytes() + at;
      int sizeBytes = (int) Math.min(REQUEST_BYTES, range.sizeBytes() - at);
      ByteBuffer part = ByteBuffer.wrap(fetch.bytes).slice((int) at, sizeBytes);
      fetch.parts.add(threads.submit(() -> request(offsetBytes, part)));
    }
    return fetch;
  }

  private ByteBuffer request(long offsetBytes, ByteBuffer target)
      throws IOException, InterruptedException {
    requests.acquire();
    try {
      source.fill(offsetBytes, target);
      return target;
    } finally {
      requests.release();
    }
  }

  /** Interrupts what nobody waits for any more. */
  void stop() {
    threads.shutdownNow();
  }
}
