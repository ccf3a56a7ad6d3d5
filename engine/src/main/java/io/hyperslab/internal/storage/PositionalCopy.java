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
  private final StorageLimits tuning;
  private final OffHeap offHeap;
  private @Nullable Arena arena;
  private boolean writing;
  private MemorySegment stage = MemorySegment.NULL;
  private @Nullable AssemblyBuffer window;
  private @Nullable AggregatorPacket packet;

  PositionalCopy(OpenedFile opened) {
    this.file = opened.file();
    this.space = opened.space();
    this.tuning = opened.tuning();
    this.offHeap = opened.offHeap();
  }

  @SuppressWarnings("MustBeClosedChecker") // The arena outlives the call: close() ends it.
  private Arena arena() {
    if (arena == null) {
      arena = offHeap.counting(Arena.ofShared());
    }
    return arena;
  }

  void copy(boolean write, List<Piece> pieces, Footprint footprint) throws IOException {
    writing = write;
    Sweep sweep = new Sweep(pieces);
    boolean longRuns = footprint.meanRunBytes() >= tuning.longRunBytes();
    int stepBytes = longRuns ? tuning.folioBytes() : tuning.windowBytes();
    for (long at = sweep.nextOffsetBytes(); at != Sweep.DONE; at = sweep.nextOffsetBytes()) {
      List<Cut> cuts = sweep.takeBelow(Sweep.boundaryAfter(at, stepBytes));
      if (writing && at > footprint.startBytes()) {
        space.requireIntact(); // A later write could restore the length, and so hide a truncation.
      }
      if (longRuns || footprint.runs() <= 2 || (cuts.size() == 1 && isRun(cuts.getFirst()))) {
        for (Cut cut : cuts) {
          copyRuns(cut);
        }
      } else {
        assemble(cuts, at);
      }
    }
  }

  private static boolean isRun(Cut cut) {
    return cut.endBytes() - cut.startBytes() == cut.sizeBytes();
  }

  /** Makes a system call for each run. */
  private void copyRuns(Cut cut) throws IOException {
    Piece piece = cut.piece();
    long endByte = cut.fromByte() + cut.sizeBytes();
    for (long from = cut.fromByte(); from < endByte; ) {
      long offsetBytes = piece.offsetOf(from);
      long lengthBytes = piece.runBytesFrom(from, endByte - from);
      copyRun(piece, from, offsetBytes, lengthBytes);
      from += lengthBytes;
    }
  }

  private void copyRun(Piece piece, long fromByte, long offsetBytes, long lengthBytes)
      throws IOException {
    MemorySegment direct =
        piece.transfer().swaps()
            ? null
            : piece.transfer().memoryOf(fromByte, lengthBytes).contiguous().orElse(null);
    boolean staged = direct == null || !direct.isNative();
    MemorySegment buffer = direct == null || staged ? stage(lengthBytes) : direct;
    if (!writing) {
      file.read(offsetBytes, buffer);
    }
    if (staged) {
      piece.move(writing, fromByte, buffer, 0, lengthBytes);
    }
    if (writing) {
      file.write(offsetBytes, buffer);
    }
  }

  private MemorySegment stage(long bytes) {
    if (stage.byteSize() < bytes) {
      // At most two allocations off the heap: what is needed first, and then the most there is.
      stage =
          bytes <= SMALL_BYTES
              ? MemorySegment.ofArray(new byte[(int) bytes])
              : arena().allocate(stage.byteSize() > SMALL_BYTES ? tuning.folioBytes() : bytes);
    }
    return stage.asSlice(0, bytes);
  }

  /** Goes through a copy of the file's range, where runs that abut become one. */
  private void assemble(List<Cut> cuts, long startBytes) throws IOException {
    if (window == null || packet == null) {
      window = new AssemblyBuffer(arena().allocate(tuning.windowBytes()));
      packet = new AggregatorPacket(arena(), Math.max(1, tuning.windowBytes() / 8));
    }
    window.moveTo(startBytes);
    if (writing) {
      packet.moveAll(true, cuts, window);
      window.writeTo(file);
      return;
    }
    packet.begin(cuts, startBytes);
    do {
      packet.describeNext();
      packet.mark(window);
    } while (!packet.isLast());
    window.readFrom(file);
    packet.moveAll(false, cuts, window);
  }

  @Override
  public void close() {
    if (arena != null) {
      arena.close();
    }
  }
}
