package io.hyperslab.h5.edit;

import io.hyperslab.h5.index.Chunk;
import io.hyperslab.internal.arrays.chunk.BoxLayouts;
import io.hyperslab.internal.arrays.chunk.ChunkBuffer;
import io.hyperslab.internal.arrays.chunk.ChunkWalk;
import io.hyperslab.internal.arrays.format.OpenFile;
import io.hyperslab.internal.arrays.format.Stages;
import io.hyperslab.internal.storage.Transfer;
import io.hyperslab.pack.Datatype;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.pack.Slab;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Collects the places that need fill values, and plans to write them. Every rank is shown the same
 * places, and keeps those that start in its own stripes of the file.
 */
final class Filler {
  private static final int PATTERN_BYTES = 256 << 10;
  private static final int STRIPE_BYTES = 4 << 20;
  private static final int MOST_TRANSFERS = 256;

  /** Some bytes of a dataset: a run, or else what a layout selects. */
  private record Gap(
      DatasetNode dataset, long address, long sizeBytes, @Nullable Datatype layout) {}

  private final OpenFile file;
  private final long baseBytes;
  private final List<Gap> gaps = new ArrayList<>();
  private final Map<DatasetNode, Region> coming = new HashMap<>();
  private final Map<Long, byte[]> copies = new HashMap<>();
  private final List<Map.Entry<DatasetNode, Region>> strings = new ArrayList<>();
  private boolean anyRankFills;

  Filler(OpenFile file, long baseBytes) {
    this.file = file;
    this.baseBytes = baseBytes;
  }

  /**
   * Notes a write of this rank that is about to follow, so that chunks which it covers are left to
   * it.
   */
  void expect(DatasetNode dataset, Region region) {
    coming.put(dataset, region);
  }

  /**
   * Adds a new chunk or contiguous dataset, which holds zeros.
   *
   * @param existed whether some of its elements could be read before, and so must not change
   */
  void addTile(DatasetNode dataset, long[] position, long address, boolean existed) {
    if (existed && dataset.fill.needsHeap()) {
      long[] start = position.clone();
      long[] counts = dataset.tile().lengths();
      for (int axis = 0; axis < start.length; axis++) {
        start[axis] *= counts[axis];
        counts[axis] = Math.min(counts[axis], dataset.shape.length(axis) - start[axis]);
      }
      strings.add(Map.entry(dataset, Region.of(start, counts)));
    }
    if ((existed || file.fills()) && dataset.fill.needsWriting()) {
      anyRankFills = true;
      Region write = coming.get(dataset);
      if (write == null || !covers(write, dataset.tile(), position)) {
        add(dataset, address);
      }
    }
  }

  /**
   * Adds a new chunk or contiguous dataset whose space held something else, which must not show.
   */
  void addReusedTile(DatasetNode dataset, long address) {
    anyRankFills = true;
    add(dataset, address);
  }

  private static boolean covers(Region write, Shape tile, long[] position) {
    for (int axis = 0; axis < position.length; axis++) {
      long start = position[axis] * tile.length(axis);
      if (write.stride(axis) > 1
          || write.start(axis) > start
          || write.end(axis) < start + tile.length(axis)) {
        return false;
      }
    }
    return true;
  }

  /** Adds new space that takes over a compact dataset's elements. */
  void addCopy(long address, byte[] elements) {
    anyRankFills = true;
    if (file.rank() == 0) {
      copies.put(address, elements);
    }
  }

  /** Adds all of an unfiltered dataset, whatever it holds. */
  void addWhole(DatasetNode dataset) {
    anyRankFills = true;
    for (var walk = new ChunkWalk(dataset.shape.whole(), dataset.tile()); walk.next(); ) {
      add(dataset, dataset.tileAddress(walk.position()));
    }
  }

  private void add(DatasetNode dataset, long address) {
    long stepBytes = Math.ceilDiv(STRIPE_BYTES, dataset.elementBytes) * (long) dataset.elementBytes;
    long end = address + dataset.tileBytes();
    for (long at = address; at < end; at += stepBytes) {
      long sizeBytes = Math.min(stepBytes, end - at);
      Gap last = gaps.isEmpty() ? null : gaps.getLast();
      if (!isOwn(at)) {
        continue;
      }
      if (last != null
          && last.layout == null
          && last.dataset.equals(dataset)
          && last.address + last.sizeBytes == at) {
        gaps.set(gaps.size() - 1, new Gap(dataset, last.address, last.sizeBytes + sizeBytes, null));
      } else {
        gaps.add(new Gap(dataset, at, sizeBytes, null));
      }
    }
  }

  private boolean isOwn(long address) {
    return address / STRIPE_BYTES % file.rankCount() == file.rank();
  }

  /** Adds what a dataset's unfiltered chunks hold beyond an extent, where it can grow. */
  void addMargins(DatasetNode dataset, Shape extent) {
    if (dataset.chunks == null) {
      return;
    }
    long[] reach = Extents.grid(dataset, extent).lengths();
    for (int i = 0; i < reach.length; i++) {
      reach[i] = dataset.isUnlimited(i) ? reach[i] * dataset.tile().length(i) : extent.length(i);
    }
    long[] strides = BoxLayouts.denseStrides(dataset.tile(), dataset.elementBytes);
    for (Region box : Extents.beyond(extent, Shape.of(reach))) {
      anyRankFills = true;
      for (var walk = new ChunkWalk(box, dataset.tile()); walk.next(); ) {
        Region part = walk.inChunk();
        Chunk chunk = dataset.chunks.find(walk.position());
        long address = chunk == null ? 0 : chunk.address() + BoxLayouts.offsetBytes(part, strides);
        if (chunk != null && FillingChunks.isPlain(dataset, chunk) && isOwn(address)) {
          Datatype layout = BoxLayouts.of(part, strides, Primitive.BYTE, dataset.elementBytes);
          gaps.add(new Gap(dataset, address, layout.sizeBytes(), layout));
        }
      }
    }
  }

  /** Returns the old elements that got space here, and whose fill value is a string in the heap. */
  List<Map.Entry<DatasetNode, Region>> strings() {
    return strings;
  }

  /** Plans to write all that was added. */
  void plan(Stages stages) {
    if (anyRankFills) {
      stages.fill(this::write);
    }
  }

  private void write() throws IOException {
    for (var copy : copies.entrySet()) {
      file.store().writeBytes(baseBytes + copy.getKey(), ByteBuffer.wrap(copy.getValue()));
    }
    var transfers = new ArrayList<Transfer>();
    byte[] element = {};
    byte[] pattern = {};
    for (Gap gap : gaps) {
      int elementBytes = gap.dataset.elementBytes;
      byte[] wanted =
          gap.dataset.fill.needsWriting() ? gap.dataset.fill.element() : new byte[elementBytes];
      long patternBytes =
          Math.ceilDiv(Math.min(gap.sizeBytes, PATTERN_BYTES), elementBytes) * elementBytes;
      boolean renews = !Arrays.equals(wanted, element) || pattern.length < patternBytes;
      if (renews || transfers.size() == MOST_TRANSFERS) {
        file.store().write(transfers);
        transfers.clear();
      }
      if (renews) {
        element = wanted;
        pattern = new byte[(int) patternBytes];
        ChunkBuffer.spread(element, pattern, pattern.length);
      }
      Datatype repeated =
          Datatype.hvector(
              Math.ceilDiv(gap.sizeBytes, pattern.length), pattern.length, 0, Primitive.BYTE);
      Slab source = repeated.over(MemorySegment.ofArray(pattern), 0, 1).slice(0, gap.sizeBytes);
      transfers.add(
          gap.layout == null
              ? Transfer.of(baseBytes + gap.address, source)
              : Transfer.of(baseBytes + gap.address, gap.layout, source, ByteOrder.nativeOrder()));
    }
    file.store().write(transfers);
  }
}
