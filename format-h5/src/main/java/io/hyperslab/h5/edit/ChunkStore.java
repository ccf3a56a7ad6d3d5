package io.hyperslab.h5.edit;

import static java.util.Objects.requireNonNull;

import io.hyperslab.h5.encode.ChunkTree;
import io.hyperslab.h5.encode.CommitWriter;
import io.hyperslab.h5.index.Chunk;
import io.hyperslab.internal.arrays.chunk.ChunkBuffer;
import io.hyperslab.internal.arrays.format.ChunkSink;

/**
 * Where a dataset's filtered chunks go. A new version of a chunk never overwrites the old one, so a
 * kill cannot tear it.
 */
record ChunkStore(Model model, DatasetNode dataset, CommitWriter commits) implements ChunkSink {
  @Override
  public void encode(ChunkBuffer chunk) {
    dataset.pipeline.encode(chunk);
  }

  @Override
  public long allocate(long sizeBytes) {
    return commits.baseBytes() + commits.allocator().packed(sizeBytes);
  }

  @Override
  public void put(long[] position, long offsetBytes, long sizeBytes) {
    ChunkTree chunks = requireNonNull(dataset.chunks);
    Chunk old = chunks.find(position);
    long address = offsetBytes - commits.baseBytes();
    chunks.put(position, new Chunk(address, sizeBytes, dataset.pipeline.skipped()));
    model.touch(dataset);
    if (old != null) {
      commits.allocator().freePacked(old.address(), old.sizeBytes());
    }
  }
}
