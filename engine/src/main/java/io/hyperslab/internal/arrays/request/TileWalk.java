package io.hyperslab.internal.arrays.request;

import io.hyperslab.internal.arrays.chunk.BoxLayouts;
import io.hyperslab.internal.arrays.chunk.Boxes;
import io.hyperslab.internal.arrays.chunk.ChunkBuffer;
import io.hyperslab.internal.arrays.chunk.ChunkWalk;
import io.hyperslab.internal.arrays.format.ElementForm;
import io.hyperslab.internal.arrays.format.TileMap;
import io.hyperslab.internal.ranks.memory.Confinement;
import io.hyperslab.internal.storage.CellTransfer;
import io.hyperslab.internal.storage.Transfer;
import io.hyperslab.pack.Datatype;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.pack.Slab;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a box or a list of cells along its variable's tiles, into transfers. It does so as they are
 * asked for, so that memory does not grow with the number of chunks. For one thread at a time.
 */
final class TileWalk {
  private static final int PATTERN_BYTES = 16 << 10;

  final ArrayRequest request;
  final TileMap tiles;
  private final ElementForm form;
  private final Region whole;
  private final Slab memory;

  // A box goes through a walk, unless the variable is one tile; cells go cluster by cluster.
  private Region inside;
  private @Nullable ChunkWalk walk;
  private @Nullable List<CellPlaces.Cluster> clusters;
  private int index = -1;
  private @Nullable MemorySegment pattern;

  /**
   * Starts before the first tile. Of a read that passes what is stored, the rest is filled at once.
   *
   * @param box the elements, or a box that reaches as far as the cells
   * @param memory contiguous, unless the box {@link #suitsAnyMemory}
   */
  TileWalk(boolean writing, ArrayRequest request, Region box, @Nullable Cells cells, Slab memory) {
    this.request = request;
    this.memory = memory;
    tiles = request.tiles();
    form = request.form();
    whole = box;
    inside = writing ? box : Boxes.clip(box, tiles.shape());
    boolean clipped = !inside.equals(box);
    if (clipped) {
      all(cells).repeat(pattern());
    }
    Shape chunk = tiles.chunk();
    if (inside.isEmpty()) {
      clusters = List.of();
    } else if (cells != null) {
      Cells moved = writing ? cells.distinct() : clipped ? cells.within(tiles.shape()) : cells;
      clusters = moved.in(tiles).clusters;
    } else if (chunk != null) {
      walk = new ChunkWalk(inside, chunk);
    }
  }

  private TileWalk(TileWalk other) {
    request = other.request;
    memory = other.memory;
    tiles = other.tiles;
    form = other.form;
    whole = other.whole;
    inside = other.inside;
    clusters = other.clusters;
    Shape chunk = tiles.chunk();
    walk = other.walk == null || chunk == null ? null : new ChunkWalk(inside, chunk);
  }

  /** Returns another walk over the same tiles, which starts before the first. */
  TileWalk scout() {
    return new TileWalk(this);
  }

  /** Tells whether a box is one transfer of all of its memory. */
  static boolean suitsAnyMemory(TileMap tiles, Region box) {
    return tiles.chunk() == null && Boxes.clip(box, tiles.shape()).equals(box);
  }

  private Transfer all(@Nullable Cells cells) {
    if (cells == null) {
      Datatype run = Datatype.contiguous(memory.sizeBytes() / form.unit().sizeBytes(), form.unit());
      return Transfer.of(0, run, memory, form.order());
    }
    return transfer(
        0, new CellTransfer.Places(new int[cells.count()], 1, cells.slots, 0, cells.count()));
  }

  /** Moves to the next tile, and tells whether there is one. */
  boolean next() {
    index++;
    return walk != null ? walk.next() : index < (clusters == null ? 1 : clusters.size());
  }

  /** Returns the tile's position, in a new array. */
  long[] position() {
    if (walk != null) {
      return walk.position();
    }
    long[] position = new long[whole.rank()];
    Shape chunk = tiles.chunk();
    if (clusters != null && chunk != null) {
      long[] own = clusters.get(index).position();
      System.arraycopy(own, 0, position, position.length - own.length, own.length);
      if (own.length < position.length) {
        position[0] = request.record / chunk.length(0);
      }
    }
    return position;
  }

  /** Returns the transfer of this tile's elements, if the tile starts at an offset. */
  Transfer transfer(long tileStartBytes) {
    long[] stridesBytes = tiles.stridesBytes();
    if (clusters != null) {
      CellPlaces.Cluster cluster = clusters.get(index);
      long baseBytes = tileStartBytes + cluster.baseBytes();
      if (request.record != ArrayRequest.NO_RECORD) {
        Shape chunk = tiles.chunk();
        baseBytes +=
            (chunk == null ? request.record : request.record % chunk.length(0)) * stridesBytes[0];
      }
      return transfer(baseBytes, cluster.places());
    }
    Region part = walk == null ? inside : walk.inChunk();
    return Transfer.of(
        tileStartBytes + BoxLayouts.offsetBytes(part, stridesBytes),
        BoxLayouts.of(part, stridesBytes, form.unit(), form.sizeBytes()),
        part.elementCount() * form.sizeBytes() == memory.sizeBytes()
            ? memory
            : within(walk == null ? inside.shape().whole() : walk.inRegion()),
        form.order());
  }

  private Transfer transfer(long baseBytes, CellTransfer.Places places) {
    MemorySegment values = memory.contiguous().orElseThrow();
    return places.transfer(baseBytes, values, form.unit(), form.sizeBytes(), form.order());
  }

  private Slab within(Region box) {
    long[] stridesBytes = BoxLayouts.denseStrides(whole.shape(), form.sizeBytes());
    return BoxLayouts.of(box, stridesBytes, form.unit(), form.sizeBytes())
        .over(memory.contiguous().orElseThrow(), BoxLayouts.offsetBytes(box, stridesBytes), 1);
  }

  /** Returns the fill value over and over, as it is stored. */
  MemorySegment pattern() {
    if (pattern == null) {
      long count = Math.ceilDiv(Math.min(PATTERN_BYTES, memory.sizeBytes()), form.sizeBytes());
      byte[] bytes = new byte[(int) (count * form.sizeBytes())];
      ChunkBuffer.spread(tiles.fill(), bytes, bytes.length);
      pattern = MemorySegment.ofArray(bytes);
    }
    return pattern;
  }

  /** Returns about how many tiles there are. */
  long tileCount() {
    Shape chunk = tiles.chunk();
    return clusters != null
        ? clusters.size()
        : chunk == null ? 1 : Boxes.chunksSpanned(inside, chunk).elementCount();
  }

  long sizeBytes() {
    return memory.sizeBytes();
  }

  boolean isConfined() {
    return Confinement.isConfined(memory);
  }
}
