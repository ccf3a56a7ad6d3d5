package io.hyperslab.h5.edit;

import static java.util.Objects.requireNonNull;

import io.hyperslab.h5.encode.CommitWriter;
import io.hyperslab.h5.index.Chunk;
import io.hyperslab.internal.arrays.chunk.ChunkBuffer;
import io.hyperslab.internal.arrays.format.OpenFile;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Filter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * The compressed chunks that a logger is still filling. To compress one anew at each commit would
 * cost the whole chunk for each record, in time and in space. So once a dataset has been committed
 * with such a chunk, the next ones stay unfiltered, by their filter mask, and are written in place
 * until they are full or the file closes. Only a lone rank does this.
 */
final class FillingChunks {
  private record Place(DatasetNode dataset, Shape position) {}

  private final OpenFile file;
  private final CommitWriter commits;
  private final Set<DatasetNode> loggers = new HashSet<>();
  private final List<DatasetNode> becomingLoggers = new ArrayList<>();
  private final Set<Place> plain = new LinkedHashSet<>();

  FillingChunks(OpenFile file, CommitWriter commits) {
    this.file = file;
    this.commits = commits;
  }

  /** Tells whether a stored chunk holds its elements as they are. */
  static boolean isPlain(DatasetNode dataset, Chunk chunk) {
    return (~chunk.skippedFilters() & dataset.pipeline.plainMask()) == 0
        && chunk.sizeBytes() == dataset.tileBytes();
  }

  /** Tells whether a chunk that is stored now stays unfiltered. */
  boolean staysPlain(DatasetNode dataset, long[] position) {
    return loggers.contains(dataset) && isFilling(dataset, position);
  }

  /** Tells whether a chunk reaches past the extent on every axis that can grow. */
  private static boolean isFilling(DatasetNode dataset, long[] position) {
    boolean grows = false;
    for (int axis = 0; axis < position.length; axis++) {
      if (dataset.isUnlimited(axis)) {
        if ((position[axis] + 1) * dataset.tile().length(axis) <= dataset.shape.length(axis)) {
          return false;
        }
        grows = true;
      }
    }
    return grows;
  }

  /** Notes that a chunk has been stored. */
  void stored(DatasetNode dataset, long[] position, Chunk chunk) {
    if (loggers.contains(dataset) && isPlain(dataset, chunk)) {
      plain.add(new Place(dataset, Shape.of(position)));
    } else if (file.rankCount() == 1 && isFilling(dataset, position) && !isChecked(dataset)) {
      becomingLoggers.add(dataset);
    }
  }

  /** A checksum must also guard the chunk that a kill leaves. */
  private static boolean isChecked(DatasetNode dataset) {
    for (Filter filter : dataset.pipeline.filters()) {
      if (filter.id() == Filter.FLETCHER32) {
        return true;
      }
    }
    return false;
  }

  /** Returns where a chunk can be written in place, or else -1. */
  long offsetBytes(DatasetNode dataset, long[] position) {
    Chunk chunk = plain.isEmpty() ? null : requireNonNull(dataset.chunks).find(position);
    return chunk != null
            && isPlain(dataset, chunk)
            && plain.contains(new Place(dataset, Shape.of(position)))
        ? commits.baseBytes() + chunk.address()
        : -1;
  }

  /** Tells whether {@link #seal} has anything to look at. */
  boolean isEmpty() {
    return plain.isEmpty() && becomingLoggers.isEmpty();
  }

  /** Just before a commit, filters the chunks that are full, or else {@code all}. */
  void seal(boolean all) throws IOException {
    loggers.addAll(becomingLoggers);
    becomingLoggers.clear();
    for (var places = plain.iterator(); places.hasNext(); ) {
      Place place = places.next();
      long[] position = place.position().lengths();
      if (all || place.dataset().isDeleted || !isFilling(place.dataset(), position)) {
        seal(place.dataset(), position);
        places.remove();
      }
    }
  }

  private void seal(DatasetNode dataset, long[] position) throws IOException {
    Chunk old = dataset.isDeleted ? null : requireNonNull(dataset.chunks).find(position);
    if (old != null && isPlain(dataset, old)) {
      var buffer = new ChunkBuffer();
      buffer.reset((int) old.sizeBytes());
      file.source().readBytes(commits.baseBytes() + old.address(), buffer.buffer());
      int skipped = dataset.pipeline.encode(buffer);
      long address = commits.allocator().packed(buffer.sizeBytes());
      file.store().writeBytes(commits.baseBytes() + address, buffer.buffer());
      requireNonNull(dataset.chunks).put(position, new Chunk(address, buffer.sizeBytes(), skipped));
      commits.allocator().freePacked(old.address(), old.sizeBytes());
      dataset.model.touchGrown(dataset);
    }
  }
}
