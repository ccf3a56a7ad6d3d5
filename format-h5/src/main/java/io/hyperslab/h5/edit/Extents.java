package io.hyperslab.h5.edit;

import static io.hyperslab.h5.disk.Source.UNDEFINED;
import static java.util.Objects.requireNonNull;

import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.h5.disk.Limits;
import io.hyperslab.h5.encode.Allocator;
import io.hyperslab.h5.encode.ChunkTree;
import io.hyperslab.internal.arrays.chunk.ChunkWalk;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;

/**
 * Gives datasets their space as they are created and grow. Unfiltered data gets all of it at once,
 * so that ranks can then write independently. Every rank does the same, and reaches the same
 * addresses.
 */
final class Extents {
  private final Model model;
  private final Allocator allocator;

  Extents(Model model, Allocator allocator) {
    this.model = model;
    this.allocator = allocator;
  }

  /** Returns a shape that is at least {@code least}, and as long as its dimensions. */
  static Shape shapeWith(
      Model model, DatasetNode dataset, Shape least, Map<DimensionNode, Long> newLengths) {
    long[] lengths = least.lengths();
    for (int i = 0; i < lengths.length; i++) {
      DimensionNode axis = dataset.axes.get(i);
      long shared =
          axis != null && model.binds(axis) ? newLengths.getOrDefault(axis, axis.length) : 0;
      lengths[i] = Math.max(Math.max(lengths[i], shared), dataset.shape.length(i));
    }
    return Shape.of(lengths);
  }

  /** Refuses a shape that the file, or the heap, has no room for. */
  static void requireHoldable(Model model, DatasetNode dataset, Shape shape)
      throws UnsupportedFeatureException {
    if (Encodings.product(shape.lengths()) * dataset.elementBytes > 0x1p60) {
      throw model.refusal(dataset.path(), "the shape " + shape + " takes over 2^60 bytes");
    }
    if (dataset.chunks != null && !dataset.isFiltered() && !dataset.isPlaceholder) {
      long count = grid(dataset, shape).elementCount();
      long most = Limits.HEAP_BYTES / dataset.chunks.recordBytes();
      if (count > most) {
        throw model.refusal(
            dataset.path(),
            "the shape %s has %s chunks of %s, but a quarter of -Xmx indexes only %s; choose larger chunks"
                .formatted(shape, count, dataset.tile(), most));
      }
    }
  }

  /** Returns every dataset that must grow if these do, with its new shape. Changes nothing. */
  Map<DatasetNode, Shape> plan(Map<DatasetNode, Shape> wanted) throws UnsupportedFeatureException {
    var lengths = new LinkedHashMap<DimensionNode, Long>();
    wanted.forEach((dataset, shape) -> {
      for (int i = 0; i < shape.rank(); i++) {
        DimensionNode axis = dataset.axes.get(i);
        if (axis != null && model.binds(axis) && shape.length(i) > axis.length) {
          lengths.merge(axis, shape.length(i), Math::max);
        }
      }
    });
    var affected = new LinkedHashSet<>(wanted.keySet());
    for (DimensionNode axis : lengths.keySet()) {
      affected.addAll(axis.users);
      affected.add(requireNonNull(axis.scale));
    }
    var shapes = new LinkedHashMap<DatasetNode, Shape>();
    for (DatasetNode dataset : affected) {
      Shape shape = shapeWith(model, dataset, wanted.getOrDefault(dataset, dataset.shape), lengths);
      if (!shape.equals(dataset.shape)) {
        model.requireChangeable(dataset);
        requireHoldable(model, dataset, shape);
        shapes.put(dataset, shape);
      }
    }
    return shapes;
  }

  /** Grows a dataset as planned, and tells {@code filler} of its new space. */
  void grow(DatasetNode dataset, Shape shape, Filler filler) {
    Shape before = dataset.shape;
    dataset.shape = shape;
    for (int i = 0; i < shape.rank(); i++) {
      DimensionNode axis = dataset.axes.get(i);
      if (axis != null) {
        axis.length = Math.max(axis.length, shape.length(i));
      }
    }
    model.touch(dataset);
    if (!dataset.isFiltered() && !dataset.isPlaceholder) {
      for (Region box : beyond(grid(dataset, before), grid(dataset, shape))) {
        allocateChunks(dataset, box, filler);
      }
    }
  }

  /** Gives a new dataset its space, or one that another library has grown what it lacks. */
  void complete(DatasetNode dataset, Filler filler) throws UnsupportedFeatureException {
    if (dataset.chunks == null) {
      if (dataset.address == UNDEFINED && dataset.tileBytes() > 0) {
        model.requireChangeable(dataset);
        dataset.address = allocator.data(dataset.tileBytes());
        filler.addTile(dataset, new long[dataset.shape.rank()], dataset.address);
        model.touch(dataset);
      }
    } else if (!dataset.isFiltered()) {
      Shape grid = grid(dataset, dataset.shape);
      if (dataset.chunks.size() != grid.elementCount()) {
        model.requireChangeable(dataset);
        allocateChunks(dataset, grid.whole(), filler);
        model.touch(dataset);
      }
    }
  }

  private void allocateChunks(DatasetNode dataset, Region positions, Filler filler) {
    ChunkTree chunks = requireNonNull(dataset.chunks);
    long chunkBytes = dataset.tileBytes();
    long[] ones = new long[positions.rank()];
    Arrays.fill(ones, 1);
    for (var walk = new ChunkWalk(positions, Shape.of(ones)); walk.next(); ) {
      long[] position = walk.position();
      if (chunks.find(position) == null) {
        long address = allocator.data(chunkBytes);
        chunks.put(position, address, chunkBytes);
        filler.addTile(dataset, position, address);
      }
    }
  }

  /** Returns the number of chunks along each axis. */
  static Shape grid(DatasetNode dataset, Shape shape) {
    long[] counts = new long[shape.rank()];
    Arrays.setAll(counts, axis -> Math.ceilDiv(shape.length(axis), dataset.tile().length(axis)));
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
