package io.hyperslab.h5.edit;

import static java.util.Objects.requireNonNull;

import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.h5.disk.Limits;
import io.hyperslab.h5.encode.Allocator;
import io.hyperslab.h5.encode.ChunkTree;
import io.hyperslab.h5.filter.Pipeline;
import io.hyperslab.h5.index.Chunk;
import io.hyperslab.internal.arrays.chunk.ChunkWalk;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Filter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Gives datasets their space as they are created and grow. Unfiltered data gets all of it at once,
 * so that ranks can then write independently. Another writer's dataset gets what it lacks where it
 * is first written. Every rank does the same, and reaches the same addresses.
 */
final class Extents {
  private final Model model;
  private final Allocator allocator;

  private final Set<DatasetNode> grown = new LinkedHashSet<>();

  Extents(Model model, Allocator allocator) {
    this.model = model;
    this.allocator = allocator;
  }

  /** Refuses a shape that the file, or the heap, has no room for. */
  static void requireHoldable(DatasetNode dataset, Shape shape) throws UnsupportedFeatureException {
    if (Encodings.product(shape.lengths()) * dataset.elementBytes > 0x1p60) {
      throw dataset.model.refusal(dataset.path(), "the shape " + shape + " takes over 2^60 bytes");
    }
    if (dataset.chunks != null && !dataset.isFiltered() && !dataset.isPlaceholder) {
      long missing =
          !dataset.isSparse
              ? 0
              : grid(dataset, dataset.shape).elementCount() - dataset.chunks.size();
      requireIndexable(dataset, shape, grid(dataset, shape).elementCount() - missing);
    }
  }

  private static void requireIndexable(DatasetNode dataset, Shape shape, long count)
      throws UnsupportedFeatureException {
    long most = Limits.HEAP_BYTES / requireNonNull(dataset.chunks).recordBytes();
    if (count > most) {
      throw dataset.model.refusal(
          dataset.path(),
          "the shape %s has %s chunks of %s, but a quarter of -Xmx indexes only %s; choose larger chunks"
              .formatted(shape, count, dataset.tile(), most));
    }
  }

  /** Refuses to change the extent of a dataset whose writer gave it an unlimited axis in error. */
  static void requireChunked(DatasetNode dataset) throws UnsupportedFeatureException {
    if (dataset.chunks == null) {
      throw dataset.model.refusal(dataset.path(), "it has no chunks, so its extent cannot change");
    }
  }

  /** Refuses to change part of a chunk that cannot be read. */
  static void requireDecodable(DatasetNode dataset, @Nullable Chunk chunk)
      throws UnsupportedFeatureException {
    Filter missing = chunk == null ? null : dataset.pipeline.missing(chunk.skippedFilters());
    if (missing != null) {
      throw dataset.model.refusal(
          dataset.path(),
          "changing part of a chunk needs %s, which is not built in; add a Codec for it"
              .formatted(Pipeline.label(missing)));
    }
  }

  /** Refuses a write to part of a chunk that cannot be read. */
  static void requireDecodable(DatasetNode dataset, Region region) throws IOException {
    if (dataset.chunks != null && dataset.pipeline.missing(0) != null) {
      for (var walk = new ChunkWalk(region, dataset.tile()); walk.next(); ) {
        if (walk.inRegion().elementCount() < dataset.tile().elementCount()) {
          requireDecodable(dataset, dataset.chunks.find(walk.position()));
        }
      }
    }
  }

  /** Tells whether any of a region of a prepared dataset has no space. */
  static boolean lacksSpace(DatasetNode dataset, Region region) {
    for (int axis = 0; axis < region.rank(); axis++) {
      if (region.end(axis) > dataset.shape.length(axis)) {
        return true;
      }
    }
    if (dataset.isAllocated() || dataset.chunks == null) {
      return !dataset.isAllocated();
    }
    for (var walk = new ChunkWalk(region, dataset.tile()); walk.next(); ) {
      if (dataset.chunks.find(walk.position()) == null) {
        return true;
      }
    }
    return false;
  }

  /** Refuses to allocate all of a dataset whose chunks are too many. */
  static void requireCompletable(DatasetNode dataset) throws IOException {
    dataset.prepareData();
    if (dataset.chunks != null && !dataset.isAllocated()) {
      requireIndexable(dataset, dataset.shape, grid(dataset, dataset.shape).elementCount());
    }
  }

  /** Returns every dataset that must grow if these do, with its new shape. Changes nothing. */
  Map<DatasetNode, Shape> plan(Map<DatasetNode, Shape> wanted) throws IOException {
    var lengths = new LinkedHashMap<DimensionNode, Long>();
    for (var each : wanted.entrySet()) {
      for (int i = 0; i < each.getValue().rank(); i++) {
        DimensionNode axis = each.getKey().axes.get(i);
        long length = each.getValue().length(i);
        if (axis != null && axis.binds() && length > lengths.getOrDefault(axis, axis.length)) {
          lengths.put(axis, length);
        }
      }
    }
    var affected = new LinkedHashSet<>(wanted.keySet());
    for (DimensionNode axis : lengths.keySet()) {
      affected.addAll(axis.users());
      affected.add(requireNonNull(axis.scale));
    }
    var shapes = new LinkedHashMap<DatasetNode, Shape>();
    for (DatasetNode dataset : affected) {
      Shape shape = shapeWith(dataset, wanted.getOrDefault(dataset, dataset.shape), lengths);
      if (!shape.equals(dataset.shape) && prepareGrowth(dataset, wanted.containsKey(dataset))) {
        requireHoldable(dataset, shape);
        shapes.put(dataset, shape);
      }
    }
    return shapes;
  }

  /** Returns a shape that is at least {@code least}, and as long as its dimensions where it can. */
  private static Shape shapeWith(
      DatasetNode dataset, Shape least, Map<DimensionNode, Long> newLengths) {
    long[] lengths = least.lengths();
    for (int i = 0; i < lengths.length; i++) {
      DimensionNode axis = dataset.axes.get(i);
      boolean follows = axis != null && axis.binds() && dataset.isUnlimited(i);
      long shared = follows ? newLengths.getOrDefault(axis, axis.length) : 0;
      lengths[i] = Math.max(Math.max(lengths[i], shared), dataset.shape.length(i));
      if (lengths[i] > dataset.shape.length(i) && !dataset.isUnlimited(i)) {
        throw new IllegalArgumentException(
            "'%s' cannot follow its unlimited dimension, since its own axis is fixed at %s"
                .formatted(dataset.path(), dataset.shape.length(i)));
      }
    }
    return Shape.of(lengths);
  }

  /** A variable that cannot follow its dimension stays behind, as netCDF allows. */
  private static boolean prepareGrowth(DatasetNode dataset, boolean isWanted) throws IOException {
    try {
      dataset.prepareData();
      requireChunked(dataset);
      return true;
    } catch (UnsupportedFeatureException e) {
      if (isWanted) {
        throw e;
      }
      return false;
    }
  }

  /** Returns the datasets that have grown since the file was opened. */
  Set<DatasetNode> grown() {
    return grown;
  }

  /** Drops what a killed run may have left beyond a stored dataset's extent. */
  static void clearMargins(DatasetNode dataset, Filler filler) {
    if (dataset.hasStaleMargins) {
      dataset.hasStaleMargins = false;
      filler.addMargins(dataset, dataset.shape);
    }
  }

  /** Grows a dataset as planned, and tells {@code filler} of its new space. */
  void grow(DatasetNode dataset, Shape shape, Filler filler) {
    Shape before = dataset.shape;
    boolean wasAllocated = dataset.isAllocated();
    clearMargins(dataset, filler);
    dataset.shape = shape;
    grown.add(dataset);
    model.changes().grew(dataset, before);
    for (int i = 0; i < shape.rank(); i++) {
      DimensionNode axis = dataset.axes.get(i);
      if (axis != null) {
        axis.length = Math.max(axis.length, shape.length(i));
      }
    }
    model.touchGrown(dataset);
    if (!dataset.isFiltered() && !dataset.isPlaceholder) {
      Shape had = wasAllocated ? reach(dataset, before, shape) : before;
      for (Region box : beyond(had, shape)) {
        provide(dataset, box, wasAllocated ? null : before, filler);
      }
    }
  }

  /** Returns how much of a larger shape the chunks of a smaller one cover. */
  private static Shape reach(DatasetNode dataset, Shape inner, Shape outer) {
    long[] lengths = grid(dataset, inner).lengths();
    for (int axis = 0; axis < lengths.length; axis++) {
      lengths[axis] = Math.min(outer.length(axis), lengths[axis] * dataset.tile().length(axis));
    }
    return Shape.of(lengths);
  }

  /**
   * Gives a region of a prepared dataset the space that it lacks, and tells {@code filler}.
   *
   * @param old the extent whose elements could be read before, if any of those may lack space
   */
  void provide(DatasetNode dataset, Region region, @Nullable Shape old, Filler filler) {
    ChunkTree chunks = dataset.chunks;
    if (chunks == null && !dataset.isAllocated()) {
      if (dataset.compact == null) {
        dataset.address =
            allocateTile(dataset, new long[dataset.shape.rank()], old != null, filler);
      } else {
        dataset.address = allocator.data(dataset.tileBytes());
        filler.addCopy(dataset.address, dataset.compact);
        dataset.compact = null;
      }
      model.touch(dataset);
    } else if (chunks != null && !dataset.isFiltered()) {
      long chunkBytes = dataset.tileBytes();
      for (var walk = new ChunkWalk(region, dataset.tile()); walk.next(); ) {
        long[] position = walk.position();
        if (chunks.find(position) == null) {
          boolean existed = old != null && !isBeyond(dataset, position, old);
          chunks.put(position, allocateTile(dataset, position, existed, filler), chunkBytes);
          model.touchGrown(dataset);
        }
      }
    }
  }

  /** Tells whether a chunk lies wholly beyond a shape. */
  static boolean isBeyond(DatasetNode dataset, long[] position, Shape shape) {
    for (int axis = 0; axis < position.length; axis++) {
      if (position[axis] * dataset.tile().length(axis) >= shape.length(axis)) {
        return true;
      }
    }
    return false;
  }

  /** Returns the least shape that holds two others. */
  static Shape union(Shape one, Shape other) {
    long[] lengths = one.lengths();
    for (int axis = 0; axis < lengths.length; axis++) {
      lengths[axis] = Math.max(lengths[axis], other.length(axis));
    }
    return Shape.of(lengths);
  }

  private long allocateTile(DatasetNode dataset, long[] position, boolean existed, Filler filler) {
    long fresh = allocator.end();
    long address = allocator.data(dataset.tileBytes());
    if (address < fresh) {
      filler.addReusedTile(dataset, address);
    }
    if (address >= fresh || existed) {
      filler.addTile(dataset, position, address, existed);
    }
    return address;
  }

  /** Returns the number of chunks along each axis. */
  static Shape grid(DatasetNode dataset, Shape shape) {
    long[] counts = new long[shape.rank()];
    for (int axis = 0; axis < counts.length; axis++) {
      counts[axis] = Math.ceilDiv(shape.length(axis), dataset.tile().length(axis));
    }
    return Shape.of(counts);
  }

  /** Returns disjoint boxes that make up what a shape holds beyond a smaller one. */
  static List<Region> beyond(Shape inner, Shape outer) {
    var boxes = new ArrayList<Region>();
    long[] counts = outer.lengths();
    for (int axis = 0; axis < counts.length; axis++) {
      long[] start = new long[counts.length];
      start[axis] = inner.length(axis);
      counts[axis] -= start[axis];
      Region box = Region.of(start, counts);
      if (!box.isEmpty()) {
        boxes.add(box);
      }
      counts[axis] = start[axis];
    }
    return boxes;
  }
}
