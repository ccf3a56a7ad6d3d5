package io.hyperslab.internal.arrays.request;

import io.hyperslab.internal.arrays.chunk.ChunkBuffer;
import io.hyperslab.internal.arrays.format.Editor;
import io.hyperslab.internal.arrays.format.ElementForm;
import io.hyperslab.internal.arrays.format.OpenFile;
import io.hyperslab.internal.arrays.format.ReadLimits;
import io.hyperslab.internal.arrays.format.Tile;
import io.hyperslab.internal.arrays.format.TileMap;
import io.hyperslab.internal.storage.Transfer;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;

/**
 * A lone rank's writes to filtered variables. It holds back chunks that are partly written, so that
 * writing row by row filters each chunk once, and hands the others to a {@link ChunkQueue}. A chunk
 * is let go only once it is stored. Any thread may call.
 */
public final class LoneChunkWrites {
  private static final long HELD_BYTES = Math.min(256 << 20, ReadLimits.HEAP_BYTES / 2);

  private final OpenFile file;
  private final Editor editor;
  private final Reads reads;
  private final ChunkQueue queue;
  private final SequencedMap<ChunkJob.Id, ChunkBuffer> held = new LinkedHashMap<>();
  private long heldBytes;

  /** Starts with no chunk held, and filters on up to so many threads. */
  public LoneChunkWrites(OpenFile file, Editor editor, Reads reads, int threads) {
    this.file = file;
    this.editor = editor;
    this.reads = reads;
    queue = new ChunkQueue(file, reads, threads);
  }

  /** Writes placed requests. Their last chunks may still be on their way when it returns. */
  public synchronized void write(List<ArrayRequest> requests, Staging.Meter meter)
      throws IOException {
    try (var rounds = new Rounds(true, requests, meter)) {
      while (rounds.hasMore()) {
        for (ChunkJob job : writeInPlace(rounds.take())) {
          assemble(job);
          while (heldBytes > HELD_BYTES && held.size() > 1) {
            releaseOldest();
          }
        }
      }
    }
    queue.pause();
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
                  && queue.find(id) == null
                  && plain.add(walk.transfer(offsetBytes));
            });
    if (!plain.isEmpty()) {
      reads.forget();
      file.store().write(plain);
    }
    return jobs.values();
  }

  /** Copies a job's data into its chunk. */
  private void assemble(ChunkJob job) throws IOException {
    ChunkBuffer chunk = held.get(job.id);
    boolean wasHeld = chunk != null;
    var variable = FilteredVariable.of(job.id.variable(), editor);
    if (chunk == null) {
      queue.makeRoom(variable.chunkBytes());
      chunk = reads.borrowBuffer();
      Tile.Encoded queued = job.isReplaced ? null : queue.find(job.id);
      if (queued == null) {
        variable.load(job, file.source(), chunk);
      } else {
        queued.load(chunk);
      }
    }
    for (Transfer transfer : job.transfers) {
      transfer.copy(true, chunk.segment(), 0);
    }
    if (job.isReplaced && !wasHeld) {
      queue.add(job.id, variable.sink(), chunk);
    } else {
      held.putLast(job.id, chunk);
      heldBytes += wasHeld ? 0 : chunk.sizeBytes();
    }
  }

  /** Stores every chunk that is held back or on its way. */
  public synchronized void flush() throws IOException {
    while (!held.isEmpty()) {
      releaseOldest();
    }
    queue.drain();
  }

  /** Forgets every chunk that is not stored, since the file is closing. */
  public synchronized void discard() {
    held.clear();
    heldBytes = 0;
    queue.discard();
  }

  private void releaseOldest() throws IOException {
    ChunkJob.Id id = held.firstEntry().getKey();
    ChunkBuffer chunk = held.firstEntry().getValue();
    int sizeBytes = chunk.sizeBytes();
    queue.makeRoom(sizeBytes);
    queue.add(id, editor.chunks(id.variable()), chunk);
    held.remove(id);
    heldBytes -= sizeBytes;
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
        var id = new ChunkJob.Id(variable, Shape.of(position));
        ChunkBuffer chunk = held.get(id);
        Tile unstored = chunk == null ? queue.find(id) : new Tile.Held(chunk.segment());
        return unstored == null ? stored.find(position) : unstored;
      }
    };
  }
}
