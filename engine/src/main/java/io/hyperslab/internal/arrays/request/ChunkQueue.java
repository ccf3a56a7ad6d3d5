package io.hyperslab.internal.arrays.request;

import io.hyperslab.internal.arrays.chunk.Cache;
import io.hyperslab.internal.arrays.chunk.ChunkBuffer;
import io.hyperslab.internal.arrays.format.ChunkSink;
import io.hyperslab.internal.arrays.format.OpenFile;
import io.hyperslab.internal.arrays.format.ReadLimits;
import io.hyperslab.internal.arrays.format.StoredChunk;
import io.hyperslab.internal.arrays.format.Tile;
import io.hyperslab.internal.arrays.request.ChunkEncoder.Task;
import io.hyperslab.internal.storage.Transfer;
import io.hyperslab.pack.Slab;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * A lone rank's finished chunks, on their way to the file. Helpers filter them while the caller
 * stores earlier ones, or is away to get more. They are stored in the order of their coming, so the
 * file does not depend on timing. One that cannot be stored stays, and a later call tries again.
 * The caller excludes other threads, except from {@link #find}.
 */
final class ChunkQueue {
  private static final long THREAD_BYTES = 4 << 20;

  /** A chunk takes two arrays on its way, so this is an eighth of the heap. */
  private static final long MOST_BYTES = ReadLimits.HEAP_BYTES / 4;

  /** Smaller chunks share a write. */
  private static final long WRITE_BYTES = 256 << 10;

  /** What all of the process's queues keep between calls, however many files are open. */
  private static final AtomicLong KEPT_BYTES = new AtomicLong();

  private final OpenFile file;
  private final Reads reads;
  private final int threads;
  private final ChunkEncoder encoder;
  private final Deque<Task> tasks = new ArrayDeque<>();
  private final Map<ChunkJob.Id, Task> newest = new HashMap<>();

  private long queuedBytes;
  private long keptBytes;

  /** Whether a chunk is here that skips filters, which the format wants to hear of at once. */
  private boolean isUrgent;

  ChunkQueue(OpenFile file, Reads reads, int threads) {
    this.file = file;
    this.reads = reads;
    this.threads = threads;
    encoder = new ChunkEncoder(threads);
  }

  /** Stores chunks until one more of this size fits. */
  void makeRoom(int chunkBytes) throws IOException {
    long wantedBytes =
        threads == 1 ? WRITE_BYTES : threads * Math.max(THREAD_BYTES, 2L * chunkBytes);
    while (!tasks.isEmpty() && queuedBytes + chunkBytes > Math.min(wantedBytes, MOST_BYTES)) {
      storeOldest();
    }
  }

  /** Takes over a chunk, for which there is room. */
  void add(ChunkJob.Id id, ChunkSink sink, ChunkBuffer chunk) throws IOException {
    Task task = encoder.submit(id, sink, chunk);
    tasks.add(task);
    newest.put(id, task);
    queuedBytes += weight(task);
    isUrgent |= task.skippedFilters != 0;
  }

  private static long weight(Task task) {
    return task.plainBytes + Cache.ENTRY_OVERHEAD_BYTES + 512;
  }

  /** Returns a chunk's latest version, if that is here. It is valid until the queue changes. */
  Tile.@Nullable Encoded find(ChunkJob.Id id) {
    Task task = newest.get(id);
    if (task == null) {
      return null;
    }
    return new Tile.Encoded() {
      @Override
      public Object key() {
        return task;
      }

      @Override
      public void load(ChunkBuffer target) throws IOException {
        encoder.finish(task);
        target.copyFrom(task.chunk);
        task.sink.decode(target, task.skippedFilters);
      }
    };
  }

  /** Ends a call. The chunks stay for the helpers, as far as the process has room for them. */
  void pause() throws IOException {
    long othersBytes = KEPT_BYTES.get() - keptBytes;
    long roomBytes = threads == 1 || isUrgent ? 0 : MOST_BYTES - othersBytes;
    while (!tasks.isEmpty() && queuedBytes > roomBytes) {
      storeOldest();
    }
    rest();
  }

  /** Stores every chunk. */
  void drain() throws IOException {
    while (!tasks.isEmpty()) {
      storeOldest();
    }
    rest();
  }

  /** Forgets every chunk. */
  void discard() {
    encoder.cancel();
    tasks.clear();
    newest.clear();
    queuedBytes = 0;
    rest();
  }

  private void rest() {
    isUrgent &= !tasks.isEmpty();
    KEPT_BYTES.addAndGet(queuedBytes - keptBytes);
    keptBytes = queuedBytes;
  }

  private void storeOldest() throws IOException {
    var batch = new ArrayList<Task>();
    long batchBytes = 0;
    for (var oldest = tasks.iterator(); oldest.hasNext() && batchBytes < WRITE_BYTES; ) {
      batch.add(oldest.next());
      encoder.finish(batch.getLast());
      batchBytes += weight(batch.getLast());
    }
    var places = new ArrayList<StoredChunk>();
    var transfers = new ArrayList<Transfer>();
    for (Task task : batch) {
      int sizeBytes = task.chunk.sizeBytes();
      long offsetBytes = task.sink.allocate(sizeBytes);
      places.add(new StoredChunk(task.id.position(), offsetBytes, sizeBytes, task.skippedFilters));
      transfers.add(Transfer.of(offsetBytes, Slab.of(task.chunk.segment())));
    }
    file.store().write(transfers);
    reads.forget();

    for (StoredChunk place : places) {
      Task task = tasks.element();
      task.sink.put(place);
      tasks.remove();
      newest.remove(task.id, task);
      queuedBytes -= weight(task);
      reads.returnBuffer(task.chunk);
    }
  }
}
