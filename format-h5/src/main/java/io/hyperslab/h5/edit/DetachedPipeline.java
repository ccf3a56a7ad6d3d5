package io.hyperslab.h5.edit;

import io.hyperslab.h5.filter.DeflateEffort;
import io.hyperslab.h5.filter.Pipeline;
import io.hyperslab.internal.arrays.chunk.ChunkBuffer;
import io.hyperslab.internal.arrays.format.ChunkSink;
import io.hyperslab.schema.Filter;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A dataset's filters, for the tasks of a plan. Each process applies those that it has. */
final class DetachedPipeline implements ChunkSink.Filters {
  private static final long serialVersionUID = 1L;

  private final Filter[] filters;
  private final int elementBytes;
  private transient @Nullable DeflateEffort effort;

  DetachedPipeline(Pipeline pipeline, int elementBytes) {
    filters = pipeline.filters().toArray(Filter[]::new);
    this.elementBytes = elementBytes;
  }

  @Override
  public int encode(ChunkBuffer chunk) throws IOException {
    var asked = new Pipeline(List.of(filters));
    return (asked.skipped() == 0 ? choose(asked, chunk) : asked).encode(chunk);
  }

  private synchronized Pipeline choose(Pipeline asked, ChunkBuffer chunk) throws IOException {
    if (effort == null) {
      effort = new DeflateEffort(asked, elementBytes);
    }
    return effort.choose(chunk);
  }
}
