package io.hyperslab.internal.arrays.request;

import io.hyperslab.internal.arrays.chunk.Boxes;
import io.hyperslab.internal.arrays.chunk.ChunkWalk;
import io.hyperslab.internal.arrays.format.TileMap;
import io.hyperslab.internal.arrays.span.Mosaic;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.pack.Slab;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Deals requests out in rounds of bounded memory. Most go straight between the caller's memory and
 * their tiles. Those that must be converted, or whose memory cannot be cut along the tiles, pass
 * through a buffer: a box in bands, and a list of cells whole. For one thread.
 */
final class Rounds implements AutoCloseable {
  private static final int MOST_WALKS = 4096;
  private static final long BUFFER_BYTES = 4 << 20;

  /**
   * What passes through the buffer: a box within a part's own shape, or with null all of a part.
   */
  private record Band(
      ArrayRequest request, Selection.Part part, @Nullable Region box, MemorySegment buffer) {}

  private final boolean writing;
  private final List<ArrayRequest> requests;
  private final Staging staging;
  private final List<Band> undelivered = new ArrayList<>();
  private MemorySegment buffer = MemorySegment.NULL;
  private @Nullable Recoding recoding;
  private long usedBytes;
  private int requestIndex;
  private int partIndex;

  /** Stands on the next band of the current part, if that has begun. */
  private @Nullable ChunkWalk bands;

  /** The requests must have been placed. */
  Rounds(boolean writing, List<ArrayRequest> requests, Staging.Meter meter) {
    this.writing = writing;
    this.requests = requests;
    staging = new Staging(meter);
  }

  boolean hasMore() {
    return requestIndex < requests.size();
  }

  /** Returns the next round, whose transfers must be over before the one after is taken. */
  List<TileWalk> take() throws IOException {
    var walks = new ArrayList<TileWalk>();
    usedBytes = 0;
    while (hasMore() && walks.size() < MOST_WALKS) {
      ArrayRequest request = requests.get(requestIndex);
      if (request.isVoid() || partIndex == request.selection.parts.size()) {
        requestIndex++;
        partIndex = 0;
        bands = null;
      } else if (!add(request, request.selection.parts.get(partIndex), walks)) {
        break;
      }
    }
    return walks;
  }

  /** Adds a part or its next band, unless the buffer is too full. */
  private boolean add(ArrayRequest request, Selection.Part part, List<TileWalk> walks)
      throws IOException {
    if (request.conversion == null && request.form().recoder() == null) {
      long bytes = request.elementBytes;
      Slab memory =
          part.slotCount() == request.selection.slotCount
              ? request.memory
              : request.memory.slice(part.firstSlot() * bytes, part.slotCount() * bytes);
      Region box = request.box(part);
      if ((part.cells() == null && TileWalk.suitsAnyMemory(request.tiles(), box))
          || memory.contiguous().isPresent()) {
        walk(request, box, part.cells(), memory, walks);
        partIndex++;
        return true;
      }
    }
    return addBand(request, part, walks);
  }

  private boolean addBand(ArrayRequest request, Selection.Part part, List<TileWalk> walks)
      throws IOException {
    Region whole = request.box(part);
    long elementBytes = request.form().sizeBytes();
    if (part.cells() == null && bands == null) {
      bands = bandsOf(whole, request.tiles(), BUFFER_BYTES / elementBytes);
      bands.next();
    }
    Region box = bands == null ? null : bands.inRegion();
    long sizeBytes = (box == null ? part.slotCount() : box.elementCount()) * elementBytes;
    if (usedBytes + sizeBytes > buffer.byteSize()) {
      if (usedBytes > 0) {
        return false;
      }
      staging.release();
      buffer = staging.allocate(Math.max(sizeBytes, wantedBytes()));
    }
    var band = new Band(request, part, box, buffer.asSlice(usedBytes, sizeBytes));
    usedBytes += (sizeBytes + 7) & -8;
    if (writing) {
      move(band);
    } else {
      undelivered.add(band);
    }
    Region region = box == null ? whole : Boxes.part(whole, box);
    walk(request, region, part.cells(), Slab.of(band.buffer()), walks);
    if (bands == null || !bands.next()) {
      bands = null;
      partIndex++;
    }
    return true;
  }

  /** A variable that is put together from others has no tiles to walk, and is read at once. */
  private void walk(
      ArrayRequest request, Region box, @Nullable Cells cells, Slab memory, List<TileWalk> walks)
      throws IOException {
    if (!writing && request.tiles() instanceof Mosaic mosaic) {
      MosaicReads.read(request, mosaic, box, cells, memory);
    } else {
      walks.add(new TileWalk(writing, request, box, cells, memory));
    }
  }

  /** A band of a filtered variable is whole chunks, so that none is filtered twice. */
  private static ChunkWalk bandsOf(Region region, TileMap tiles, long mostElements) {
    Shape chunk = tiles.chunk();
    return chunk != null && tiles.isFiltered()
        ? new ChunkWalk(region, Boxes.ofChunks(region, chunk, mostElements / chunk.elementCount()))
        : new ChunkWalk(region.shape().whole(), Boxes.stretch(region.shape(), mostElements));
  }

  /** Returns room for all that may yet be staged, up to the limit. */
  private long wantedBytes() {
    long bytes = 0;
    for (int i = requestIndex; i < requests.size() && bytes < BUFFER_BYTES; i++) {
      ArrayRequest request = requests.get(i);
      long elementBytes = request.isVoid() ? 0 : request.form().sizeBytes();
      bytes += Math.min(BUFFER_BYTES, request.selection.slotCount) * elementBytes + Long.BYTES;
    }
    return Math.min(bytes, BUFFER_BYTES);
  }

  /** Hands what the round's reads have brought to their callers. One out of range fails alone. */
  void deliver() {
    for (Band band : undelivered) {
      try {
        move(band);
      } catch (IOException | RuntimeException e) {
        band.request().refuse(e);
      }
    }
    undelivered.clear();
  }

  private void move(Band band) throws IOException {
    if (recoding == null || !recoding.serves(band.request())) {
      recoding = new Recoding(band.request(), band.request().form());
    }
    Region box = band.box();
    if (box == null) {
      recoding.move(writing, band.part(), band.buffer());
      return;
    }
    Shape whole = band.request().box(band.part()).shape();
    long index = 0;
    for (var runs = Boxes.runsOf(box, whole); runs.next(); ) {
      Region run = runs.inRegion();
      long slot = band.part().firstSlot() + Boxes.firstIndex(Boxes.part(box, run), whole);
      recoding.move(writing, slot, band.buffer(), index, run.elementCount());
      index += run.elementCount();
    }
  }

  @Override
  public void close() {
    staging.release();
  }
}
