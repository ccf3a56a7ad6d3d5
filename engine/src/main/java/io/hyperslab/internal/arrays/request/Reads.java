package io.hyperslab.internal.arrays.request;

import io.hyperslab.CorruptFileException;
import io.hyperslab.internal.arrays.chunk.Boxes;
import io.hyperslab.internal.arrays.chunk.Cache;
import io.hyperslab.internal.arrays.chunk.ChunkBuffer;
import io.hyperslab.internal.arrays.format.OpenFile;
import io.hyperslab.internal.arrays.format.ReadLimits;
import io.hyperslab.internal.arrays.format.Tile;
import io.hyperslab.internal.ranks.vote.Vote;
import io.hyperslab.internal.storage.FileBytes;
import io.hyperslab.internal.storage.Storage;
import io.hyperslab.internal.storage.Transfer;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Variable;
import java.io.Closeable;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.ref.WeakReference;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads requests of one open file, touching only the tiles that they need. Any thread may call. */
public final class Reads {
  /** A collective read hands storage at most this many transfers, and reads the rest alone. */
  private static final int MOST_COLLECTIVE = 1 << 14;

  private static final int MORE = 1;

  /** How much unfiltered data a thread reads at a time. */
  static final long TURN_BYTES = 8 << 20;

  private final OpenFile file;
  private final ReadLimits limits;
  private final Staging.Meter meter;
  private volatile @Nullable Cache<Object, byte[]> decoded;

  /**
   * Buffers that the next chunks reuse, in writes too. Held weakly, they cost an idle file nothing.
   */
  private final Deque<WeakReference<ChunkBuffer>> buffers = new ArrayDeque<>();

  /** A length that the file is known to have, which spares most reads a system call. */
  private volatile long presentBytes;

  /** Takes unfiltered transfers, on any thread. */
  interface Sink {
    void read(List<Transfer> transfers) throws IOException;
  }

  /**
   * The part of a read that one tile serves.
   *
   * @param transfer counts from the tile's start, unless that is plain
   * @param isWhole whether the read takes all that the tile holds of the variable
   */
  record Piece(Tile tile, Transfer transfer, boolean isWhole, TileWalk walk) {}

  /** Prepares to read a file. */
  public Reads(OpenFile file, ReadLimits limits, Staging.Meter meter) {
    this.file = file;
    this.limits = limits;
    this.meter = meter;
  }

  /** Drops the decoded chunks, since their bytes in the file may have changed. */
  public void forget() {
    decoded = null;
  }

  /** Returns what the decoded chunks take on the heap. */
  public long cachedBytes() {
    Cache<Object, byte[]> cache = decoded;
    return cache == null ? 0 : cache.weight();
  }

  /** Notes that the file can be read up to a length, whatever it has now. */
  public void expect(long sizeBytes) {
    presentBytes = sizeBytes;
  }

  /** Reads placed requests, independently. */
  public void alone(List<ArrayRequest> requests) throws IOException {
    try (var rounds = new Rounds(false, requests, meter)) {
      while (rounds.hasMore()) {
        run(rounds.take(), null);
        rounds.deliver();
      }
    }
  }

  /** Reads every rank's placed requests through storage that cooperates. Collective. */
  public void together(Storage storage, Vote vote, List<ArrayRequest> requests) throws IOException {
    try (var rounds = new Rounds(false, requests, meter)) {
      for (boolean more = true; more; ) {
        var gathered = new ArrayList<Transfer>();
        vote.begin("read");
        try {
          run(rounds.take(), transfers -> gather(transfers, gathered));
        } catch (IOException | RuntimeException e) {
          vote.fail(e);
        }
        more = vote.raise(rounds.hasMore() ? MORE : 0).cast().has(MORE);
        storage.readAll(gathered);
        rounds.deliver();
      }
    }
  }

  private void gather(List<Transfer> transfers, List<Transfer> gathered) throws IOException {
    synchronized (gathered) {
      if (gathered.size() < MOST_COLLECTIVE) {
        gathered.addAll(transfers);
        return;
      }
    }
    file.source().read(transfers);
  }

  private void run(List<TileWalk> walks, @Nullable Sink sink) throws IOException {
    FileBytes source = file.source();
    try (Closeable _ =
        source.isRemote() ? source.prefetch(ReadAhead.chunksOf(walks, this::isDecoded)) : null) {
      carryOut(walks, sink);
    }
  }

  private boolean isDecoded(Tile.Encoded tile) {
    return cache().get(tile.key()) != null;
  }

  private void carryOut(List<TileWalk> walks, @Nullable Sink sink) throws IOException {
    if (limits.threads() > 1
        && !file.source().isConfined()
        && ParallelRead.run(this, walks, sink, limits.threads())) {
      return;
    }
    var plain = new ArrayList<Transfer>();

    for (TileWalk walk : walks) {
      while (walk.next()) {
        Piece piece = locate(walk);
        if (!(piece.tile() instanceof Tile.Plain)) {
          ChunkBuffer buffer = borrowBuffer();
          deliver(piece, fetch(piece, buffer));
          returnBuffer(buffer);
        } else if (plain.add(piece.transfer()) && plain.size() == MOST_COLLECTIVE) {
          read(plain, sink);
          plain = new ArrayList<>();
        }
      }
    }
    read(plain, sink);
  }

  void read(List<Transfer> plain, @Nullable Sink sink) throws IOException {
    if (sink == null) {
      file.source().read(plain);
    } else {
      sink.read(plain);
    }
  }

  /** Finds the tile on which a walk stands. */
  Piece locate(TileWalk walk) throws IOException {
    long[] position = walk.position();
    Tile tile = walk.tiles.find(position);
    if (tile instanceof Tile.Plain plain) {
      Transfer transfer = walk.transfer(plain.offsetBytes());
      if (transfer.endBytes() > presentBytes) {
        requirePresent(walk.request.variable, transfer.endBytes());
      }
      return new Piece(tile, transfer, false, walk);
    }
    Transfer transfer = walk.transfer(0);
    Shape chunk = walk.tiles.chunk();
    long count = transfer.sizeBytes() / walk.tiles.element().sizeBytes();
    boolean isWhole = chunk == null || count >= Boxes.held(walk.tiles.shape(), chunk, position);
    return new Piece(tile, transfer, isWhole, walk);
  }

  private void requirePresent(Variable variable, long endBytes) throws IOException {
    long sizeBytes = file.source().sizeBytes();
    presentBytes = Math.max(presentBytes, sizeBytes);
    if (endBytes > sizeBytes) {
      throw new CorruptFileException(
          file.path(),
          sizeBytes,
          "the file is cut short: variable '%s' needs it to reach byte %s"
              .formatted(variable.path(), endBytes));
    }
  }

  /**
   * Returns a tile that is not plain, or null if it is absent; it is valid until {@code buffer} is
   * reused. A chunk that a read takes only part of is kept, since its neighbours often come next.
   */
  @Nullable MemorySegment fetch(Piece piece, ChunkBuffer buffer) throws IOException {
    if (!(piece.tile() instanceof Tile.Encoded encoded)) {
      return piece.tile() instanceof Tile.Held held ? held.bytes() : null;
    }
    Cache<Object, byte[]> cache = cache();
    byte[] bytes = cache.get(encoded.key());
    if (bytes != null) {
      return MemorySegment.ofArray(bytes);
    }
    encoded.load(buffer);
    // One chunk larger than the cache is kept too, if that leaves room to decode the next.
    if (piece.isWhole()
        || limits.cacheBytes() == 0
        || buffer.sizeBytes() > ReadLimits.HEAP_BYTES / 2) {
      return buffer.segment();
    }
    bytes = buffer.release();
    cache.put(encoded.key(), bytes, bytes.length + Cache.ENTRY_OVERHEAD_BYTES);
    return MemorySegment.ofArray(bytes);
  }

  synchronized ChunkBuffer borrowBuffer() {
    ChunkBuffer buffer = null;
    while (buffer == null && !buffers.isEmpty()) {
      buffer = buffers.pop().get();
    }
    return buffer == null ? new ChunkBuffer() : buffer;
  }

  synchronized void returnBuffer(ChunkBuffer buffer) {

    buffers.push(new WeakReference<>(buffer));
  }

  private synchronized Cache<Object, byte[]> cache() {
    Cache<Object, byte[]> cache = decoded;
    if (cache == null) {
      cache = new Cache<>(limits.cacheBytes());
      decoded = cache;
    }
    return cache;
  }

  /** Copies from what was fetched to the caller's memory. */
  static void deliver(Piece piece, @Nullable MemorySegment tile) {
    if (tile == null) {
      piece.transfer().repeat(piece.walk().pattern());
    } else {
      piece.transfer().copy(false, tile, 0);
    }
  }
}
