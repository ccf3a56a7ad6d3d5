package io.hyperslab.h5.edit;

import static java.util.Objects.requireNonNull;

import io.hyperslab.h5.disk.Limits;
import io.hyperslab.h5.disk.Source;
import io.hyperslab.h5.encode.Allocator;
import io.hyperslab.h5.encode.ChunkTree;
import io.hyperslab.h5.filter.Pipeline;
import io.hyperslab.h5.index.Chunk;
import io.hyperslab.internal.arrays.chunk.ChunkBuffer;
import io.hyperslab.internal.arrays.format.OpenFile;
import io.hyperslab.internal.arrays.format.Stages;
import io.hyperslab.pack.Datatype;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.pack.Slab;
import java.io.IOException;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Cuts the ends off unlimited axes. A chunk that the cut passes through is copied, with fill values
 * beyond the cut, so the last commit stays whole until the next. Building one checks everything and
 * changes nothing. It is local, and gives the same result on every rank.
 */
final class Truncation {
  /** A chunk that the cut passes through, and where its copy goes. */
  private static final class Copy {
    final DatasetNode dataset;
    final long[] position;
    final Chunk old;
    @Nullable Chunk copy;

    Copy(DatasetNode dataset, long[] position, Chunk old) {
      this.dataset = dataset;
      this.position = position;
      this.old = old;
    }
  }

  private final Model model;
  private final Map<DimensionNode, Long> lengths = new LinkedHashMap<>();
  private final Map<DatasetNode, Shape> shapes = new LinkedHashMap<>();
  private final Set<DimensionNode> loose = new LinkedHashSet<>();
  private final List<Copy> copies = new ArrayList<>();

  /** Plans to cut a dimension, and all its variables. */
  Truncation(Model model, DimensionNode axis, long length) throws IOException {
    this.model = model;
    lengths.put(axis, length);
    planUsers();
  }

  /** Plans to cut a variable, and all that grow with it. */
  Truncation(Model model, DatasetNode dataset, Shape shape) throws IOException {
    this.model = model;
    for (int i = 0; i < shape.rank(); i++) {
      DimensionNode axis = dataset.axes.get(i);
      if (axis != null && axis.binds() && shape.length(i) < axis.length) {
        lengths.merge(axis, shape.length(i), Math::min);
      } else if (axis != null && axis.fixedLength.isEmpty() && loose.add(axis)) {
        axis.users();
      }
    }
    include(dataset, shape);
    planUsers();
  }

  private void planUsers() throws IOException {
    for (DimensionNode axis : lengths.keySet()) {
      for (DatasetNode user : axis.users()) {
        include(user, user.shape);
      }
      if (axis.scale != null) {
        include(axis.scale, axis.scale.shape);
      }
    }
  }

  private void include(DatasetNode dataset, Shape most) throws IOException {
    long[] kept = shapes.getOrDefault(dataset, dataset.shape).lengths();
    for (int i = 0; i < kept.length; i++) {
      long shared = lengths.getOrDefault(dataset.axes.get(i), Long.MAX_VALUE);
      kept[i] = Math.min(Math.min(kept[i], most.length(i)), shared);
    }
    Shape shape = Shape.of(kept);
    if (shape.equals(dataset.shape)) {
      return;
    }
    dataset.prepareData();
    Extents.requireChunked(dataset);
    shapes.put(dataset, shape);
  }

  /** Plans the cut. Until its last stage, the model is as it was. */
  void plan(OpenFile file, Source source, Allocator allocator, Stages stages) throws IOException {
    for (var cut : shapes.entrySet()) {
      findCopies(cut.getKey(), cut.getValue());
    }
    // Other ranks cannot know what size the filters would leave, so with them a copy stays raw.
    boolean filters = file.rankCount() == 1;
    stages.then(() -> {
      for (Copy each : copies) {
        long sizeBytes = each.dataset.tileBytes();
        if (!each.dataset.isFiltered()) {
          each.copy = new Chunk(allocator.data(sizeBytes), sizeBytes, 0);
        } else if (!filters) {
          each.copy = new Chunk(allocator.packed(sizeBytes), sizeBytes, -1);
        }
      }
    });
    stages.onRoot(() -> {
      file.store().grow(model.baseBytes + allocator.end());
      var buffer = new ChunkBuffer();
      for (Copy each : copies) {
        load(source, each.dataset, each.old, buffer);
        clear(each.dataset, each.position, requireNonNull(shapes.get(each.dataset)), buffer);
        if (each.copy == null) {
          int skipped = each.dataset.pipeline.encode(buffer);
          each.copy = new Chunk(allocator.packed(buffer.sizeBytes()), buffer.sizeBytes(), skipped);
        }
        file.store().writeBytes(model.baseBytes + each.copy.address(), buffer.buffer());
      }
    });
    stages.then(this::apply);
  }

  private void findCopies(DatasetNode dataset, Shape shape) throws IOException {
    requireNonNull(dataset.chunks)
        .forEach((position, chunk) -> {
          if (!Extents.isBeyond(dataset, position, shape) && isCut(dataset, position, shape)) {
            Extents.requireDecodable(dataset, chunk);
            if (dataset.tileBytes() > Limits.HEAP_BYTES) {
              throw model.refusal(
                  dataset.path(), Limits.tooLarge("a cut through a chunk", dataset.tileBytes()));
            }
            copies.add(new Copy(dataset, position, chunk));
          }
        });
  }

  private static boolean isCut(DatasetNode dataset, long[] position, Shape shape) {
    for (int axis = 0; axis < position.length; axis++) {
      if (shape.length(axis) < dataset.shape.length(axis)
          && (position[axis] + 1) * dataset.tile().length(axis) > shape.length(axis)) {
        return true;
      }
    }
    return false;
  }

  private void apply() throws IOException {
    for (Copy each : copies) {
      requireNonNull(each.dataset.chunks).put(each.position, requireNonNull(each.copy));
      model.changes().free(each.old);
    }
    for (var cut : shapes.entrySet()) {
      DatasetNode dataset = cut.getKey();
      ChunkTree chunks = requireNonNull(dataset.chunks);
      chunks.forEach((position, chunk) -> {
        if (Extents.isBeyond(dataset, position, cut.getValue())) {
          chunks.remove(position);
          model.changes().free(chunk);
        }
      });
      dataset.shape = cut.getValue();
      model.changes().cut(dataset);
      model.touch(dataset);
    }
    lengths.forEach((axis, length) -> axis.length = Math.min(axis.length, length));
    for (DimensionNode axis : loose) {
      if (!axis.binds()) {
        axis.measure();
      }
    }
  }

  private static void load(Source source, DatasetNode dataset, Chunk chunk, ChunkBuffer target)
      throws IOException {
    String what = "a chunk of dataset '" + dataset.path() + "'";
    var stored =
        new Pipeline.Stored(
            what, chunk.address(), chunk.sizeBytes(), chunk.skippedFilters(), dataset.tileBytes());
    dataset.pipeline.load(source, stored, target);
  }

  /** Sets what a chunk holds beyond a shape to the fill value. */
  private static void clear(DatasetNode dataset, long[] position, Shape shape, ChunkBuffer chunk) {
    Shape tile = dataset.tile();
    long[] kept = tile.lengths();
    for (int axis = 0; axis < kept.length; axis++) {
      kept[axis] = Math.min(kept[axis], shape.length(axis) - position[axis] * kept[axis]);
    }
    for (Region box : Extents.beyond(Shape.of(kept), tile)) {
      byte[] fill = new byte[(int) box.elementCount() * dataset.elementBytes];
      if (dataset.fill.needsWriting()) {
        ChunkBuffer.spread(dataset.fill.element(), fill, fill.length);
      }
      Slab margin =
          Datatype.subarray(Datatype.contiguous(dataset.elementBytes, Primitive.BYTE), tile, box)
              .over(chunk.segment(), 0, 1);
      Slab.copy(Slab.of(fill), ByteOrder.nativeOrder(), margin, ByteOrder.nativeOrder());
    }
  }
}
