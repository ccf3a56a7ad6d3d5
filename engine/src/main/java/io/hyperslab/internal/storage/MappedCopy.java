package io.hyperslab.internal.storage;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Copies straight between memory and a mapping of the file.
 *
 * <p>A first write costs more in the kernel than in the copy: each folio is allocated, zeroed and
 * given block records, which unmapping walks again. So the copy goes folio by folio and lets go of
 * each while it is still in the processor's cache. Ranks that share folios take each few in a
 * different order: they zero different ones at once, and do not fight over cache lines.
 */
final class MappedCopy {
  private static final int MAX_ROTATION = 8;

  private final OpenedFile opened;
  private final StorageLimits limits;
  private final int rotation;
  private final int turn;
  private final CacheMisses misses;

  /** The folio written last, which the next call often goes on with. Threads may race on it. */
  private volatile long lastFolioBytes = -1;

  MappedCopy(OpenedFile opened, int rank, int ranks) {
    this.opened = opened;
    this.limits = opened.limits();
    this.rotation = Math.min(ranks, MAX_ROTATION);
    this.turn = rank % rotation;
    this.misses = new CacheMisses(opened);
  }

  /**
   * Copies transfers that with the peers' touch most of their pages.
   *
   * @return false if the range could not be mapped or faulted, with any part of it copied
   */
  boolean copy(boolean writing, List<Transfer> transfers, Footprint range) throws IOException {
    Mapper mapper = writing ? opened.writer() : opened.reader();
    Mapper.Mapping known = mapper.find(range.startBytes(), range.endBytes());
    try (Mapper.Mapping mapping = known != null ? known : map(writing, mapper, range)) {
      if (mapping == null) {
        return false;
      }
      try {
        if (writing) {
          write(new Sweep(transfers), mapping);
        } else {
          copy(false, transfers, mapping);
        }
        Faults.deliver();
        return true;
      } catch (InternalError fault) {
        Faults.drain();
        return false;
      }
    }
  }

  /** Maps all that the file holds around a range, since later calls will want it. */
  private Mapper.@Nullable Mapping map(boolean writing, Mapper mapper, Footprint range)
      throws IOException {
    // Mapping for writing would extend a truncated file, and so hide the loss.
    long fileBytes = writing ? opened.space().requireIntact() : opened.file().sizeBytes();
    if (fileBytes < range.endBytes()) {
      return null;
    }
    long stepBytes = limits.portable() ? limits.folioBytes() : limits.mappingBytes();
    Mapper.Mapping mapping =
        mapper.map(
            range.startBytes() - range.startBytes() % stepBytes,
            Math.min(fileBytes, Sweep.boundaryAfter(range.endBytes() - 1, stepBytes)),
            !limits.portable());
    // Other systems cannot cut or rename a mapped file, or do not flush its mappings with it.
    if (mapping != null && !limits.portable()) {
      mapper.keep(mapping);
      if (fileBytes >= limits.folioBytes() && limits.callsLinux(range.spanBytes())) {
        Linux.advise(mapping.memory, Linux.MADV_HUGEPAGE);
        if (writing) {
          // Reading ahead would zero the folio that another rank is about to.
          Linux.advise(mapping.memory, Linux.MADV_RANDOM);
        }
      }
    }
    return mapping;
  }

  private void write(Sweep sweep, Mapper.Mapping mapping) throws IOException {
    long folioBytes = limits.folioBytes();
    List<List<Transfer>> folios = new ArrayList<>(rotation);
    for (long at = sweep.nextOffsetBytes(); at != Sweep.DONE; at = sweep.nextOffsetBytes()) {
      long roundStart = at - at % (rotation * folioBytes);
      folios.clear();
      for (int i = 1; i <= rotation; i++) {
        folios.add(sweep.takeBelow(roundStart + i * folioBytes));
      }
      for (int i = 0; i < rotation; i++) {
        int index = (turn + i) % rotation;
        if (!folios.get(index).isEmpty()) {
          enter(roundStart + index * folioBytes, mapping);
          copy(true, folios.get(index), mapping);
        }
      }
    }
  }

  /** Moves on to a folio, and lets go of the last. */
  private void enter(long folioStart, Mapper.Mapping mapping) throws IOException {
    long last = lastFolioBytes;
    lastFolioBytes = folioStart;
    long lastEnd = last + limits.folioBytes();
    if (last != folioStart
        && last >= mapping.startBytes
        && lastEnd <= mapping.endBytes
        && !limits.portable()) {
      mapping.memory.asSlice(last - mapping.startBytes, limits.folioBytes()).unload();
      misses.offset(last, lastEnd);
    }
  }

  private static void copy(boolean writing, List<Transfer> transfers, Mapper.Mapping mapping) {
    for (int i = 0; i < transfers.size(); i++) {
      transfers.get(i).copy(writing, mapping.memory, mapping.startBytes);
    }
  }
}
