package io.hyperslab.file;

import io.hyperslab.comm.Communicator;
import io.hyperslab.hint.Aggregation;
import io.hyperslab.hint.Hints;
import io.hyperslab.internal.ranks.trace.Span;
import io.hyperslab.internal.ranks.vote.Agreement;
import io.hyperslab.internal.storage.Storage;
import io.hyperslab.pack.Datatype;
import io.hyperslab.pack.Slab;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * A raw file that ranks have opened together, each seeing it through its own {@link View}.
 *
 * <p>Positions and counts are in elements of the view. Memory may have any datatype, must hold
 * whole elements, and is the caller's again when a call returns or its request has been awaited. A
 * write grows the file as needed. A read stops at the end of the file, leaves the rest of its
 * memory alone, and returns the true count.
 *
 * <p>Any threads may make independent calls at once, and an interrupt disturbs none of them. Every
 * rank makes the collective calls in the same order, from one thread at a time, with empty memory
 * if it has no data. A collective call fails on every rank or on none. One that is not a read or a
 * write first waits for the rank's requests, and fails if one of them failed and was not awaited.
 */
public final class ParallelFile implements Closeable {
  /** For choosing aggregators, a view without holes counts as runs of this length. */
  private static final long CONTIGUOUS_RUN_BYTES = 6 << 20;

  private final Communicator ranks;
  private final Path path;
  private final Storage storage;
  private final SharedState shared;
  private final Calls calls;
  private volatile boolean closed;

  private ParallelFile(Communicator ranks, Path path, Storage storage, boolean writable)
      throws IOException {
    this.ranks = ranks;
    this.path = path;
    this.storage = storage;
    this.shared = new SharedState(ranks);
    this.calls = new Calls(ranks, path, storage, shared, writable);
  }

  /** Opens a file for this process alone. Not collective. */
  public static ParallelFile open(Path path, Access access) throws IOException {
    return open(Communicator.self(), path, access);
  }

  /** Opens a file with no hints. Collective. */
  public static ParallelFile open(Communicator ranks, Path path, Access access) throws IOException {
    return open(ranks, path, access, Hints.none());
  }

  /**
   * Opens a file, with the view {@link View#BYTES}. Collective, with the same arguments. The file
   * talks on a duplicate of the communicator.
   *
   * @throws IllegalArgumentException if the ranks disagree, or a known hint has a bad value
   */
  public static ParallelFile open(Communicator ranks, Path path, Access access, Hints hints)
      throws IOException {
    try (Span _ = Span.begin(ranks, "ParallelFile.open", path, 0)) {
      Communicator own = ranks.duplicate();
      Storage storage = null;
      try {
        storage = RawOpening.storage(own, path, access, hints);
        return new ParallelFile(own, path, storage, access != Access.READ);
      } catch (IOException | RuntimeException e) {
        try (own;
            Storage _ = storage) {
          throw e;
        }
      }
    }
  }

  /** Returns the path that the file was opened with. Local. */
  public Path path() {
    return path;
  }

  /** Returns this rank's view. Local. */
  public View view() {
    return calls.view();
  }

  /**
   * Replaces this rank's view, sets both pointers to 0 and chooses the aggregators. Collective,
   * with the same representation and size of element.
   */
  public void setView(View view) throws IOException {
    try (Span _ = begin("ParallelFile.setView", 0)) {
      calls.quiesce("setView", () -> {});
      Agreement.requireSame(
          ranks,
          "setView",
          List.of(
              "the representation " + view.representation(),
              "elements of " + view.elementType().sizeBytes() + " bytes"));
      calls.setView(view);
      storage.regroup(view.displacementBytes(), typicalLayout(view.fileType()));
      shared.moveTo(0);
    }
  }

  private static Datatype typicalLayout(Datatype tile) {
    return tile.sizeBytes() > 0 && tile.sizeBytes() == tile.extentBytes()
        ? Datatype.contiguous(Math.ceilDiv(CONTIGUOUS_RUN_BYTES, tile.sizeBytes()), tile)
        : tile;
  }

  /** Writes at this rank's own pointer, and returns the count. Independent. */
  public long write(Slab source) throws IOException {
    return write(Position.OWN, source);
  }

  /** Writes, and returns the count. Independent. */
  public long write(Position position, Slab source) throws IOException {
    try (Span _ = begin("ParallelFile.write", source.sizeBytes())) {
      return calls.independent(true, position, source);
    }
  }

  /** Reads at this rank's own pointer, and returns the count. Independent. */
  public long read(Slab target) throws IOException {
    return read(Position.OWN, target);
  }

  /** Reads, and returns the count. Independent. */
  public long read(Position position, Slab target) throws IOException {
    try (Span _ = begin("ParallelFile.read", target.sizeBytes())) {
      return calls.independent(false, position, target);
    }
  }

  /** Writes at this rank's own pointer, and returns the count. Collective. */
  public long writeAll(Slab source) throws IOException {
    return writeAll(Position.OWN, source);
  }

  /**
   * Writes, and returns the count. Collective; {@link Position#SHARED} on every rank writes in rank
   * order. Afterwards every rank can read what any rank wrote in this call.
   */
  public long writeAll(Position position, Slab source) throws IOException {
    try (Span _ = begin("ParallelFile.writeAll", source.sizeBytes())) {
      return calls.collective(true, position, source);
    }
  }

  /** Reads at this rank's own pointer, and returns the count. Collective. */
  public long readAll(Slab target) throws IOException {
    return readAll(Position.OWN, target);
  }

  /**
   * Reads, and returns the count. Collective; {@link Position#SHARED} on every rank reads in rank
   * order.
   */
  public long readAll(Position position, Slab target) throws IOException {
    try (Span _ = begin("ParallelFile.readAll", target.sizeBytes())) {
      return calls.collective(false, position, target);
    }
  }

  /**
   * Starts a {@link #write(Position, Slab)}, and moves the pointer at once. Confined memory is
   * written before this returns. Independent.
   */
  public FileRequest startWrite(Position position, Slab source) throws IOException {
    try (Span _ = begin("ParallelFile.startWrite", source.sizeBytes())) {
      return calls.startIndependent(true, position, source);
    }
  }

  /**
   * Starts a {@link #read(Position, Slab)}, and moves the pointer at once. Confined memory is
   * filled before this returns. Independent.
   */
  public FileRequest startRead(Position position, Slab target) throws IOException {
    try (Span _ = begin("ParallelFile.startRead", target.sizeBytes())) {
      return calls.startIndependent(false, position, target);
    }
  }

  /**
   * Starts a {@link #writeAll(Position, Slab)} without waiting for any rank. Collective. The own
   * pointer moves at once, the shared one when all ranks have started. Confined memory is copied
   * first. Every failure, bad memory included, is thrown by the request.
   */
  public FileRequest startWriteAll(Position position, Slab source) {
    try (Span _ = begin("ParallelFile.startWriteAll", source.sizeBytes())) {
      return calls.startCollective(true, position, source);
    }
  }

  /**
   * Starts a {@link #readAll(Position, Slab)}, as {@link #startWriteAll} starts a write.
   * Collective. Confined memory is filled from a copy when the request is awaited.
   */
  public FileRequest startReadAll(Position position, Slab target) {
    try (Span _ = begin("ParallelFile.startReadAll", target.sizeBytes())) {
      return calls.startCollective(false, position, target);
    }
  }

  /** Returns this rank's own pointer. Local. */
  public long position() {
    requireOpen();
    return calls.pointer();
  }

  /** Moves this rank's own pointer, which may pass the end of the file. Independent. */
  public void seek(long element) {
    requireOpen();
    calls.seek(View.requireElement(element));
  }

  /** Returns the shared pointer. Independent. */
  public long sharedPosition() throws IOException {
    requireOpen();
    return shared.advance(0);
  }

  /** Moves the shared pointer. Collective, with the same position. */
  public void seekShared(long element) throws IOException {
    try (Span _ = begin("ParallelFile.seekShared", 0)) {
      calls.quiesce("seekShared", () -> View.requireElement(element));
      Agreement.requireSame(ranks, "seekShared", List.of("the position " + element));
      shared.moveTo(element);
    }
  }

  /** Returns the first element of this rank's view that has no byte in the file. Independent. */
  public long endPosition() throws IOException {
    View view = view();
    return Math.ceilDiv(view.bytesWithin(sizeBytes()), view.elementType().sizeBytes());
  }

  /** Returns the file's length. Independent. */
  public long sizeBytes() throws IOException {
    return storage.sizeBytes();
  }

  /**
   * Cuts the file to a length or extends it with zeros, and moves no pointer. Collective, with the
   * same length.
   */
  public void resize(long sizeBytes) throws IOException {
    try (Span _ = begin("ParallelFile.resize", 0)) {
      calls.quiesce("resize", () -> {});
      Agreement.requireSame(ranks, "resize", List.of("the size " + sizeBytes));
      storage.truncate(sizeBytes);
    }
  }

  /**
   * Makes the file at least this long and reserves its disk space, so that a full disk shows now.
   * It changes no byte. Collective, with the same length.
   */
  public void preallocate(long sizeBytes) throws IOException {
    try (Span _ = begin("ParallelFile.preallocate", sizeBytes)) {
      calls.quiesce("preallocate", () -> {});
      Agreement.requireSame(ranks, "preallocate", List.of("the size " + sizeBytes));
      Agreement.onRoot(ranks, "preallocate", () -> storage.reserve(0, sizeBytes));
    }
  }

  /**
   * Puts every rank's writes and the file's name on disk, where they survive power loss and all
   * ranks see them. Collective.
   */
  public void sync() throws IOException {
    try (Span _ = begin("ParallelFile.sync", 0)) {
      calls.quiesce("sync", storage::force);
      Agreement.onRoot(ranks, "sync", storage::forceName);
    }
  }

  /** Returns whether the file is in atomic mode. Local. */
  public boolean isAtomic() {
    return calls.isAtomic();
  }

  /**
   * Sets atomic mode, in which each rank's read or write takes place whole, before or after any
   * other on this open file. Collective, with the same value.
   */
  public void setAtomic(boolean atomic) throws IOException {
    try (Span _ = begin("ParallelFile.setAtomic", 0)) {
      calls.quiesce("setAtomic", storage::flushForPeers);
      Agreement.requireSame(ranks, "setAtomic", List.of("atomic mode " + (atomic ? "on" : "off")));
      calls.setAtomic(atomic);
    }
  }

  /** Returns the hints in effect, and the keys that were given but are unknown. Local. */
  public Hints hints() {
    return storage.hints();
  }

  /**
   * Returns the groups that aggregated storage uses: those chosen from the views, or while no view
   * has been set, from the latest collective call that aggregated. Local.
   */
  public Aggregation aggregation() {
    return storage.aggregation();
  }

  /**
   * Returns the most that this rank's buffers for the file have held, also after closing. Local.
   */
  public long peakOffHeapBytes() {
    return storage.peakOffHeapBytes();
  }

  /**
   * Ends all requests and closes the file, even if that fails. Collective. Closing again does
   * nothing.
   */
  @Override
  public void close() throws IOException {
    if (closed) {
      return;
    }
    try (ranks;
        Span _ = begin("ParallelFile.close", 0);
        shared;
        storage;
        calls) {
      closed = true;
      calls.quiesce("close", storage::flushForPeers);
    }
  }

  @Override
  public String toString() {
    return "ParallelFile[" + path + "]";
  }

  private Span begin(String call, long bytes) {
    requireOpen();
    return Span.begin(ranks, call, path, bytes);
  }

  private void requireOpen() {
    if (closed) {
      throw new IllegalStateException(path + " is closed");
    }
  }
}
