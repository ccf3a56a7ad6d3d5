package io.hyperslab.internal.storage;

import io.hyperslab.pack.Slab;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;

/**
 * Copies straight between memory and a mapping that lasts for one call.
 *
 * <p>A first write costs more in the kernel than in the copy: each folio is allocated, zeroed and
 * given block records, which unmapping walks again. So the copy goes folio by folio and lets go of
 * each while it is still in the processor's cache. Ranks that share folios take each few in a
 * different order: they zero different ones at once, and then find each other's in the cache.
 */
final class MappedCopy {
  private static final int MAX_ROTATION = 8;

  /** The most that one mapping for writing covers; see {@link CacheMisses}. */
  private static final int MAPPED_FOLIOS = 64;

  private final OpenedFile opened;
  private final StorageLimits tuning;
  private final int rotation;
  private final int turn;
  private final CacheMisses misses;

  MappedCopy(OpenedFile opened, int rank, int ranks) {
    this.opened = opened;
    this.tuning = opened.tuning();
    this.rotation = Math.min(ranks, MAX_ROTATION);
    this.turn = rank % rotation;
    this.misses = new CacheMisses(opened);
  }

  /**
   * Copies pieces that lie inside the file, and that with the peers' touch most of their pages.
   *
   * @return false if the range could not be mapped or faulted, with any part of it copied
   */
  boolean copy(boolean writing, List<Piece> pieces, Footprint footprint, long fileBytes)
      throws IOException {
    long folioBytes = tuning.folioBytes();
    boolean huge = footprint.spanBytes() >= folioBytes / 2;
    long startBytes = footprint.startBytes();
    long endBytes = footprint.endBytes();
    if (huge) {
      // A huge folio takes one fault only if the mapping covers all of it.
      startBytes -= startBytes % folioBytes;
      endBytes = Math.min(fileBytes, Sweep.boundaryAfter(endBytes - 1, folioBytes));
    }
    Sweep sweep = new Sweep(pieces);
    if (!writing) {
      return copy(false, sweep, startBytes, endBytes, huge);
    }
    long stepBytes = folioBytes * rotation * (MAPPED_FOLIOS / rotation);
    for (long at = sweep.nextOffsetBytes(); at != Sweep.DONE; at = sweep.nextOffsetBytes()) {
      long from = Math.max(startBytes, at - at % stepBytes);
      long to = Math.min(endBytes, Sweep.boundaryAfter(at, stepBytes));
      // Mapping would extend a truncated file, and so hide the loss.
      opened.space().requireIntact();
      if (!copy(true, sweep, from, to, huge)) {
        return false;
      }
      if (huge && tuning.nativeCalls()) {
        misses.offset(Math.ceilDiv(to - from, folioBytes), at - at % folioBytes, to);
      }
    }
    return true;
  }

  private boolean copy(boolean writing, Sweep sweep, long startBytes, long endBytes, boolean huge) {
    try (Arena arena = Arena.ofConfined()) {
      Mapper mapper = writing ? opened.writer() : opened.reader();
      MemorySegment mapping = mapper.map(startBytes, endBytes - startBytes, arena).orElse(null);
      if (mapping == null) {
        return false;
      }
      if (tuning.nativeCalls() && huge) {
        Linux.advise(mapping, Linux.MADV_HUGEPAGE);
      }
      if (tuning.nativeCalls() && writing && huge) {
        // Reading ahead would zero the folio that another rank is about to.
        Linux.advise(mapping, Linux.MADV_RANDOM);
      }
      try {
        if (writing) {
          write(sweep, mapping, startBytes);
        } else {
          for (Cut cut : sweep.takeBelow(endBytes)) {
            copy(false, cut, mapping, startBytes);
          }
        }
        Faults.deliver();
        return true;
      } catch (InternalError fault) {
        Faults.drain();
        return false;
      }
    }
  }

  private void write(Sweep sweep, MemorySegment mapping, long originBytes) {
    long folioBytes = tuning.folioBytes();
    long mappedEnd = originBytes + mapping.byteSize();
    List<List<Cut>> folios = new ArrayList<>();
    for (long at = sweep.nextOffsetBytes(); at < mappedEnd; at = sweep.nextOffsetBytes()) {
      long roundStart = at - at % (rotation * folioBytes);
      folios.clear();
      for (int i = 1; i <= rotation; i++) {
        folios.add(sweep.takeBelow(roundStart + i * folioBytes));
      }
      for (int i = 0; i < rotation; i++) {
        int index = (turn + i) % rotation;
        List<Cut> cuts = folios.get(index);
        for (Cut cut : cuts) {
          copy(true, cut, mapping, originBytes);
        }
        long folioStart = roundStart + index * folioBytes;
        if (!tuning.portable()
            && !cuts.isEmpty()
            && folioStart >= originBytes
            && folioStart + folioBytes <= mappedEnd) {
          mapping.asSlice(folioStart - originBytes, folioBytes).unload();
        }
      }
    }
  }

  private static void copy(boolean writing, Cut cut, MemorySegment mapping, long originBytes) {
    Piece piece = cut.piece();
    if (piece.isRun()) {
      piece.move(writing, cut.fromByte(), mapping, cut.startBytes() - originBytes, cut.sizeBytes());
      return;
    }
    Transfer transfer = piece.transfer();
    Slab memory = transfer.memoryOf(cut.fromByte(), cut.sizeBytes());
    Slab file =
        transfer
            .layout()
            .partOver(
                mapping, transfer.offsetBytes() - originBytes, cut.fromByte(), cut.sizeBytes());
    // Calling the memory the foreign side makes a swap follow its primitives.
    if (writing) {
      Slab.copy(memory, transfer.fileOrder(), file, ByteOrder.nativeOrder());
    } else {
      Slab.copy(file, ByteOrder.nativeOrder(), memory, transfer.fileOrder());
    }
  }
}
