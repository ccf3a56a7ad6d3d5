package io.hyperslab.h5.edit;

import static java.util.Objects.requireNonNull;

import io.hyperslab.h5.encode.ChunkTree;
import io.hyperslab.h5.encode.CommitWriter;
import io.hyperslab.h5.index.Chunk;
import io.hyperslab.internal.arrays.chunk.ChunkBuffer;
import io.hyperslab.internal.arrays.format.ChunkSink;
import io.hyperslab.pack.Shape;

/**
 * Where a dataset's filtered chunks go. A new version of a chunk never overwrites the old one, so a
 * kill cannot tear it.
 */
record ChunkStore(FillingChunks filling, DatasetNode dataset, CommitWriter commits)
    implements ChunkSink {
  @Override
  public void encode(long[] position, ChunkBuffer chunk) {
    if (!filling.staysPlain(dataset, position)) {
      dataset.pipeline.encode(chunk);
    }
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
  public void put(long[] position, long offsetBytes, long sizeBytes) {
    ChunkTree chunks = requireNonNull(dataset.chunks);
    Chunk old = chunks.find(position);
    int skipped =
        filling.staysPlain(dataset, position)
            ? FillingChunks.plainMask(dataset)
            : dataset.pipeline.skipped();
    chunks.put(position, new Chunk(offsetBytes - commits.baseBytes(), sizeBytes, skipped));
    filling.stored(dataset, position);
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
