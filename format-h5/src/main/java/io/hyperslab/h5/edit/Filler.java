package io.hyperslab.h5.edit;

import io.hyperslab.h5.data.Layouts;
import io.hyperslab.h5.index.ChunkWalk;
import io.hyperslab.internal.arrays.format.OpenFile;
import io.hyperslab.internal.ranks.vote.Agreement;
import io.hyperslab.internal.storage.Transfer;
import io.hyperslab.pack.Datatype;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.pack.Slab;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Collects the places that need fill values, and writes them. Every rank collects the same places,
 * and writes a share of each.
 */
final class Filler {
  private static final int PATTERN_BYTES = 256 << 10;
  private static final int SHARE_PATTERNS = 16;
  private static final int MOST_TRANSFERS = 256;

  private static final class Run {
    final DatasetNode dataset;
    final long address;
    long sizeBytes;

    Run(DatasetNode dataset, long address) {
      this.dataset = dataset;
      this.address = address;
    }
  }

  private record Margin(DatasetNode dataset, Region region) {}

  private final OpenFile file;
  private final List<Run> runs = new ArrayList<>();
  private final List<Margin> margins = new ArrayList<>();
  private final Set<Place> covered = new HashSet<>();
  private final List<Transfer> transfers = new ArrayList<>();
  private @Nullable DatasetNode patternOwner;
  private byte[] pattern = new byte[0];
  private long turn;

  Filler(OpenFile file) {
    this.file = file;
  }

  private boolean fills(DatasetNode dataset) {
    return file.fills() && dataset.fill.needsWriting();
  }

  /** Notes a write that is about to follow, so that the chunks which it covers are left to it. */
  void expect(DatasetNode dataset, Region region) {
    if (fills(dataset) && !dataset.isFiltered()) {
      for (var walk = new ChunkWalk(region, dataset.tile()); walk.next(); ) {
        if (walk.inRegion().elementCount() == dataset.tile().elementCount()) {
          covered.add(new Place(dataset, walk.position()));
        }
      }
    }
  }

  /** Adds a new chunk or contiguous dataset, which holds zeros. */
  void addTile(DatasetNode dataset, long[] position, long address) {
    if (fills(dataset) && !covered.contains(new Place(dataset, position))) {
      add(dataset, address);
    }
  }

  /** Adds all of an unfiltered dataset, whatever it holds. */
  void addWhole(DatasetNode dataset) {
    for (var walk = new ChunkWalk(dataset.shape.whole(), dataset.tile()); walk.next(); ) {
      add(dataset, dataset.tileAddress(walk.position()));
    }
  }

  private void add(DatasetNode dataset, long address) {
    Run last = runs.isEmpty() ? null : runs.getLast();
    if (last == null || !last.dataset.equals(dataset) || last.address + last.sizeBytes != address) {
      runs.add(new Run(dataset, address));
    }
    runs.getLast().sizeBytes += dataset.tileBytes();
  }

  /** Adds what a dataset's unfiltered chunks hold beyond its extent, where it can grow. */
  void addMargins(DatasetNode dataset) {
    if (dataset.chunks != null && !dataset.isFiltered()) {
      long[] reach = Extents.grid(dataset, dataset.shape).lengths();
      Arrays.setAll(
          reach,
          i ->
              dataset.isUnlimited(i)
                  ? reach[i] * dataset.tile().length(i)
                  : dataset.shape.length(i));
      for (Region box : Extents.beyond(dataset.shape, Shape.of(reach))) {
        margins.add(new Margin(dataset, box));
      }
    }
  }

  /** Writes all that was added. Collective. */
  void run() throws IOException {
    if (!runs.isEmpty() || !margins.isEmpty()) {
      Agreement.all(file.ranks(), "fill", this::writeShare);
    }
  }

  private void writeShare() throws IOException {
    for (Run run : runs) {
      long stepBytes = SHARE_PATTERNS * patternBytes(run.dataset, PATTERN_BYTES);
      for (long done = 0; done < run.sizeBytes; done += stepBytes) {
        long sizeBytes = Math.min(stepBytes, run.sizeBytes - done);
        write(run.dataset, run.address + done, Datatype.contiguous(sizeBytes, Primitive.BYTE));
      }
    }
    for (Margin margin : margins) {
      DatasetNode dataset = margin.dataset();
      var layouts = new Layouts(dataset.storedElement(), dataset.tile());
      for (var walk = new ChunkWalk(margin.region(), dataset.tile()); walk.next(); ) {
        Region part = walk.inChunk();
        write(
            dataset,
            dataset.tileAddress(walk.position()) + layouts.offsetBytes(part),
            layouts.of(part));
      }
    }
    file.storage().write(transfers);
    file.storage().flushForPeers();
  }

  private static long patternBytes(DatasetNode dataset, long wantedBytes) {
    return Math.ceilDiv(Math.min(wantedBytes, PATTERN_BYTES), dataset.elementBytes)
        * dataset.elementBytes;
  }

  private void write(DatasetNode dataset, long address, Datatype layout) throws IOException {
    if (turn++ % file.ranks().size() != file.ranks().rank()) {
      return;
    }
    long sizeBytes = layout.sizeBytes();
    if (!dataset.equals(patternOwner) || pattern.length < patternBytes(dataset, sizeBytes)) {
      flush();
      patternOwner = dataset;
      pattern = new byte[(int) patternBytes(dataset, sizeBytes)];
      dataset.fill.spread(pattern, pattern.length);
    }
    Datatype repeated =
        Datatype.hvector(
            Math.ceilDiv(sizeBytes, pattern.length), pattern.length, 0, Primitive.BYTE);
    Slab source = repeated.over(MemorySegment.ofArray(pattern), 0, 1).slice(0, sizeBytes);
    transfers.add(new Transfer(address, layout, source, ByteOrder.nativeOrder()));
    if (transfers.size() == MOST_TRANSFERS) {
      flush();
    }
  }

  private void flush() throws IOException {
    file.storage().write(transfers);
    transfers.clear();
  }
}
