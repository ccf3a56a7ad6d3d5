package io.hyperslab.internal.storage;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Positional reads and writes, for one call at a time. Neighbouring runs share a system call, and a
 * write touches exactly its own bytes.
 */
final class PositionalCopy implements AutoCloseable {
  /** Up to this size a heap buffer is cheaper than an allocation off the heap. */
  private static final int SMALL_BYTES = 4096;

  private final FileHandle file;
  private final Space space;
  private final StorageLimits limits;
  private final OffHeap offHeap;
  private @Nullable Arena arena;
  private boolean writing;
  private MemorySegment stage = MemorySegment.NULL;
  private @Nullable AssemblyBuffer window;

  PositionalCopy(OpenedFile opened) {
    this.file = opened.file();
    this.space = opened.space();
    this.limits = opened.limits();
    this.offHeap = opened.offHeap();
  }

  @SuppressWarnings("MustBeClosedChecker") // The arena outlives the call: close() ends it.
  private Arena arena() {
    if (arena == null) {
      arena = offHeap.counting(Arena.ofShared());
    }
    return arena;
  }

  void copy(boolean write, List<Transfer> transfers, Footprint footprint) throws IOException {
    writing = write;
    Sweep sweep = new Sweep(transfers);
    boolean longRuns = footprint.meanRunBytes() >= limits.longRunBytes();
    int stepBytes = longRuns ? limits.folioBytes() : limits.windowBytes();
    for (long at = sweep.nextOffsetBytes(); at != Sweep.DONE; at = sweep.nextOffsetBytes()) {
      List<Transfer> parts = sweep.takeBelow(Sweep.boundaryAfter(at, stepBytes));
      if (writing) {
        space.requireIntact(); // A write could restore the length, and so hide a truncation.
      }
      if (longRuns || footprint.runs() <= 2 || (parts.size() == 1 && parts.getFirst().runs == 1)) {
        for (Transfer part : parts) {
          copyRuns(part);
        }
      } else {
        assemble(parts, at);
      }
    }
  }

  /** Makes a system call for each run. */
  private void copyRuns(Transfer transfer) throws IOException {
    for (Transfer rest = transfer; rest != null; ) {
      Transfer run = rest.slice(0, rest.firstRunBytes());
      MemorySegment direct = run.verbatim();
      MemorySegment buffer = direct == null ? stage(run.sizeBytes) : direct;
      if (!writing) {
        space.read(run.startBytes, buffer);
      }
      if (direct == null) {
        run.move(writing, buffer, 0);
      }
      if (writing) {
        file.write(run.startBytes, buffer);
      }
      rest = rest.after(run.sizeBytes);
    }
  }

  private MemorySegment stage(long bytes) {
    if (stage.byteSize() < bytes) {
      // At most two allocations off the heap: what is needed first, and then the most there is.
      stage =
          bytes <= SMALL_BYTES
              ? MemorySegment.ofArray(new byte[(int) bytes])
              : arena().allocate(stage.byteSize() > SMALL_BYTES ? limits.folioBytes() : bytes);
    }
    return stage.asSlice(0, bytes);
  }

  /** Goes through a copy of the file's range, where runs that abut become one. */
  private void assemble(List<Transfer> parts, long startBytes) throws IOException {
    if (window == null) {
      window = new AssemblyBuffer(arena().allocate(limits.windowBytes()));
    }
    window.moveTo(startBytes);
    if (writing) {
      window.copy(true, parts);
      window.writeTo(file);
      return;
    }
    for (Transfer part : parts) {
      part.mark(window);
    }
    window.readFrom(space);
    window.copy(false, parts);
  }

  @Override
  public void close() {
    if (arena != null) {
      arena.close();
    }
  }
}
