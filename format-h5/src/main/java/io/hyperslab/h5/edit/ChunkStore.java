package io.hyperslab.h5.edit;

import static java.util.Objects.requireNonNull;

import io.hyperslab.h5.disk.Source;
import io.hyperslab.h5.encode.ChunkTree;
import io.hyperslab.h5.encode.CommitWriter;
import io.hyperslab.h5.filter.DeflateEffort;
import io.hyperslab.h5.filter.Pipeline;
import io.hyperslab.h5.index.Chunk;
import io.hyperslab.internal.arrays.chunk.ChunkBuffer;
import io.hyperslab.internal.arrays.format.ChunkSink;
import io.hyperslab.internal.arrays.format.StoredChunk;
import io.hyperslab.internal.ranks.vote.Agreement;
import io.hyperslab.pack.Shape;
import java.io.IOException;

/**
 * Where a dataset's filtered chunks go. A new version of a chunk never overwrites the old one, so a
 * kill cannot tear it.
 */
record ChunkStore(FillingChunks filling, DatasetNode dataset, CommitWriter commits, Source source)
    implements ChunkSink {
  @Override
  public int skippedFilters(long[] position) {
    Pipeline pipeline = dataset.pipeline;
    return filling.staysPlain(dataset, position) ? pipeline.plainMask() : pipeline.skipped();
  }

  @Override
  public Agreement.Step encoding(ChunkBuffer chunk, int skippedFilters) throws IOException {
    if (dataset.effort == null) {
      dataset.effort = new DeflateEffort(dataset.pipeline, dataset.elementBytes);
    }
    Pipeline chosen = skippedFilters == 0 ? dataset.effort.choose(chunk) : dataset.pipeline;
    return () -> chosen.encode(chunk, skippedFilters);
  }

  @Override
  public Filters detached() {
    return new DetachedPipeline(dataset.pipeline, dataset.elementBytes);
  }

  @Override
  public void decode(ChunkBuffer chunk, int skippedFilters) throws IOException {
    var stored =
        new Pipeline.Stored(
            "a new chunk", 0, chunk.sizeBytes(), skippedFilters, dataset.tileBytes());
    dataset.pipeline.decode(source, stored, chunk);
  }

  @Override
  public long plainOffsetBytes(long[] position) {
    return filling.offsetBytes(dataset, position);
  }

  @Override
  public long allocate(long sizeBytes) {
    return commits.baseBytes() + commits.allocator().packed(sizeBytes);
  }

  @Override
  public void put(StoredChunk stored) throws IOException {
    ChunkTree chunks = requireNonNull(dataset.chunks);
    if (!chunks.canState(stored.sizeBytes())) {
      throw dataset.model.refusal(
          dataset.path(),
          "its filters turn a chunk of %s bytes into %s, more than the index can state"
              .formatted(dataset.tileBytes(), stored.sizeBytes()));
    }
    long[] position = stored.position().lengths();
    Chunk old = chunks.find(position);
    var chunk =
        new Chunk(
            stored.offsetBytes() - commits.baseBytes(),
            stored.sizeBytes(),
            stored.skippedFilters());
    chunks.put(position, chunk);
    filling.stored(dataset, position, chunk);
    if (old != null && wasFull(position)) {
      dataset.model.touch(dataset);
    } else {
      dataset.model.touchGrown(dataset);
    }
    if (old != null) {
      commits.allocator().freePacked(old.address(), old.sizeBytes());
    }
  }

  /** Tells whether the last commit left a chunk no room to append to. */
  private boolean wasFull(long[] position) {
    Shape extent = dataset.model.changes().committedShapes().getOrDefault(dataset, dataset.shape);
    for (int axis = 0; axis < position.length; axis++) {
      if (dataset.isUnlimited(axis)
          && (position[axis] + 1) * dataset.tile().length(axis) > extent.length(axis)) {
        return false;
      }
    }
    return true;
  }
}
