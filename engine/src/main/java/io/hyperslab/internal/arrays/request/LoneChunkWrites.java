package io.hyperslab.internal.arrays.request;

import io.hyperslab.internal.arrays.chunk.ChunkBuffer;
import io.hyperslab.internal.arrays.format.ChunkSink;
import io.hyperslab.internal.arrays.format.Editor;
import io.hyperslab.internal.arrays.format.ElementForm;
import io.hyperslab.internal.arrays.format.OpenFile;
import io.hyperslab.internal.arrays.format.ReadLimits;
import io.hyperslab.internal.arrays.format.Tile;
import io.hyperslab.internal.arrays.format.TileMap;
import io.hyperslab.internal.storage.Transfer;
import io.hyperslab.pack.Shape;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;

/**
 * A lone rank's writes to filtered variables. It filters on several threads, and holds back chunks
 * that are partly written, so that writing row by row filters each chunk once. A chunk is let go
 * only once it is stored. Any thread may call.
 */
public final class LoneChunkWrites {
  private static final long HELD_BYTES = Math.min(256 << 20, ReadLimits.HEAP_BYTES / 2);
  private static final long ROUND_BYTES =
      Math.min(HELD_BYTES / 2, (4L << 20) * Runtime.getRuntime().availableProcessors());

  private final OpenFile file;
  private final Editor editor;
  private final Reads reads;
  private final SequencedMap<ChunkJob.Id, ChunkBuffer> held = new LinkedHashMap<>();
  private long heldBytes;

  private record Ready(ChunkJob.Id id, ChunkSink sink, ChunkBuffer chunk) {}

  /** Starts with no chunk held. */
  public LoneChunkWrites(OpenFile file, Editor editor, Reads reads) {
    this.file = file;
    this.editor = editor;
    this.reads = reads;
  }

  /** Writes placed requests. */
  public synchronized void write(List<ArrayRequest> requests, Staging.Meter meter)
      throws IOException {
    var spare = new ArrayDeque<ChunkBuffer>();
    var ready = new ArrayList<Ready>();
    try (var rounds = new Rounds(true, requests, meter)) {
      while (rounds.hasMore()) {
        long readyBytes = 0;
        for (ChunkJob job : writeInPlace(rounds.take())) {
          readyBytes += assemble(job, spare, ready);
          if (readyBytes >= ROUND_BYTES) {
            store(ready, spare);
            readyBytes = 0;
          }
          release(HELD_BYTES);
        }
        store(ready, spare);
      }
    }
  }

  /** Writes to the chunks that the format keeps unfiltered, and returns the jobs of the others. */
  private Collection<ChunkJob> writeInPlace(List<TileWalk> walks) throws IOException {
    var plain = new ArrayList<Transfer>();
    Map<ChunkJob.Id, ChunkJob> jobs =
        ChunkJob.cut(
            walks,
            (id, walk) -> {
              long offsetBytes = editor.chunks(id.variable()).plainOffsetBytes(walk.position());
              return offsetBytes >= 0
                  && !held.containsKey(id)
                  && plain.add(walk.transfer(offsetBytes));
            });
    if (!plain.isEmpty()) {
      reads.forget();
      file.store().write(plain);
    }
    return jobs.values();
  }

  /** Copies a job's data into its chunk, and returns the bytes that this makes ready to store. */
  private int assemble(ChunkJob job, Deque<ChunkBuffer> spare, List<Ready> ready)
      throws IOException {
    ChunkBuffer chunk = held.get(job.id);
    boolean wasHeld = chunk != null;
    var variable = FilteredVariable.of(job.id.variable(), editor);
    if (chunk == null) {
      chunk = spare.isEmpty() ? new ChunkBuffer() : spare.pop();
      variable.load(job, file.source(), chunk);
    }
    for (Transfer transfer : job.transfers) {
      transfer.copy(true, chunk.segment(), 0);
    }
    if (job.isReplaced && !wasHeld) {
      ready.add(new Ready(job.id, variable.sink(), chunk));
      return chunk.sizeBytes();
    }
    held.putLast(job.id, chunk);
    heldBytes += wasHeld ? 0 : chunk.sizeBytes();
    return 0;
  }

  /** Stores the chunks that were held back. */
  public synchronized void flush() throws IOException {
    release(0);
  }

  /** Stores the oldest chunks, until those held back take at most {@code keptBytes} or are one. */
  private void release(long keptBytes) throws IOException {
    while (heldBytes > keptBytes && (keptBytes == 0 || held.size() > 1)) {
      var ready = new ArrayList<Ready>();
      long readyBytes = 0;
      for (var oldest : held.entrySet()) {
        if (readyBytes >= Math.min(ROUND_BYTES, heldBytes - keptBytes)) {
          break;
        }
        // Filters work in place, and the values must outlive a full disk.
        ChunkJob.Id id = oldest.getKey();
        ready.add(new Ready(id, editor.chunks(id.variable()), oldest.getValue().copy()));
        readyBytes += oldest.getValue().sizeBytes();
      }
      int count = ready.size();
      store(ready, new ArrayDeque<>());
      for (int i = 0; i < count; i++) {
        held.pollFirstEntry();
      }
      heldBytes -= readyBytes;
    }
  }

  private void store(List<Ready> ready, Deque<ChunkBuffer> spare) throws IOException {
    (ready.size() > 1 ? ready.parallelStream() : ready.stream())
        .forEach(each -> each.sink().encode(each.id().position().lengths(), each.chunk()));
    long[] offsetsBytes = new long[ready.size()];
    var transfers = new ArrayList<Transfer>();
    for (int i = 0; i < offsetsBytes.length; i++) {
      Ready each = ready.get(i);
      offsetsBytes[i] = each.sink().allocate(each.chunk().sizeBytes());
      transfers.add(Transfer.of(offsetsBytes[i], Slab.of(each.chunk().segment())));
    }
    file.store().write(transfers);
    for (int i = 0; i < offsetsBytes.length; i++) {
      Ready each = ready.get(i);
      reads.forget();
      each.sink().put(each.id().position().lengths(), offsetsBytes[i], each.chunk().sizeBytes());
      spare.push(each.chunk());
    }
    ready.clear();
  }

  /** Reads placed requests, while no chunk moves, and sees those that are held back. */
  public synchronized void read(List<ArrayRequest> requests) throws IOException {
    for (ArrayRequest request : requests) {
      if (!request.isVoid() && request.tiles().isFiltered()) {
        request.place(over(request.variable, request.tiles()));
      }
    }
    reads.alone(requests);
  }

  private TileMap over(Variable variable, TileMap stored) {
    return new TileMap() {
      @Override
      public Shape shape() {
        return stored.shape();
      }

      @Override
      public @Nullable Shape chunk() {
        return stored.chunk();
      }

      @Override
      public long[] stridesBytes() {
        return stored.stridesBytes();
      }

      @Override
      public ElementForm element() {
        return stored.element();
      }

      @Override
      public boolean isFiltered() {
        return true;
      }

      @Override
      public byte[] fill() {
        return stored.fill();
      }

      @Override
      public Tile find(long[] position) throws IOException {
        ChunkBuffer chunk = held.get(new ChunkJob.Id(variable, Shape.of(position)));
        return chunk == null ? stored.find(position) : new Tile.Held(chunk.segment());
      }
    };
  }
}
