package io.hyperslab.internal.arrays.request;

import static java.util.Objects.requireNonNull;

import io.hyperslab.internal.arrays.chunk.Boxes;
import io.hyperslab.internal.arrays.format.Catalog;
import io.hyperslab.internal.storage.Transfer;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One filtered chunk of a write: who writes to it, who filters it, and this rank's part. */
final class ChunkJob {
  /** A chunk, by its variable and its position counted in chunks. */
  record Id(Variable variable, Shape position) {
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Id id
          && variable.path().equals(id.variable.path())
          && position.equals(id.position);
    }

    @Override
    public int hashCode() {
      return 31 * variable.path().hashCode() + position.hashCode();
    }
  }

  final Id id;

  /** This rank's transfers, which count from the chunk's start, in order. */
  final List<Transfer> transfers = new ArrayList<>(1);

  /** The ranks that write to the chunk, ascending. */
  final List<Integer> writers = new ArrayList<>(1);

  /** Whether one transfer replaces all that the chunk can ever hold. */
  boolean isReplaced;

  /** Whether one transfer sets every byte of the chunk, so that it needs no fill values. */
  boolean isCovered;

  int owner;

  ChunkJob(Id id) {
    this.id = id;
  }

  /** Writes some chunks another way. */
  interface Shortcut {
    /** Tells whether it has taken the part on which a walk stands. */
    boolean takes(Id id, TileWalk walk) throws IOException;
  }

  /** Returns the chunks that some walks touch, in the order of their first touch. */
  static Map<Id, ChunkJob> cut(List<TileWalk> walks, @Nullable Shortcut shortcut)
      throws IOException {
    var jobs = new LinkedHashMap<Id, ChunkJob>();
    for (TileWalk walk : walks) {
      while (walk.next()) {
        long[] position = walk.position();
        var id = new Id(walk.request.variable, Shape.of(position));
        if (shortcut != null && shortcut.takes(id, walk)) {
          continue;
        }
        ChunkJob job = jobs.computeIfAbsent(id, ChunkJob::new);
        job.transfers.add(walk.transfer(0));
        long sizeBytes = job.transfers.getLast().sizeBytes();
        job.isReplaced |= sizeBytes == roomBytes(walk, position);
        job.isCovered |=
            sizeBytes
                == requireNonNull(walk.tiles.chunk()).elementCount()
                    * walk.tiles.element().sizeBytes();
      }
    }
    return jobs;
  }

  private static long roomBytes(TileWalk walk, long[] position) {
    Shape chunk = requireNonNull(walk.tiles.chunk());
    long[] limit = walk.tiles.shape().lengths();
    for (int axis = 0; axis < limit.length; axis++) {
      if (walk.request.variable.dimensions().get(axis).isUnlimited()) {
        limit[axis] = Long.MAX_VALUE;
      }
    }
    return Boxes.held(Shape.of(limit), chunk, position) * walk.tiles.element().sizeBytes();
  }

  /** Lists jobs for the other ranks: each position, and after it 1 if the chunk is replaced. */
  static byte[] encode(Collection<ChunkJob> jobs) {
    var out = new VariableNumbers();
    for (ChunkJob job : jobs) {
      long[] numbers = Arrays.copyOf(job.id.position.lengths(), job.id.position.rank() + 1);
      numbers[numbers.length - 1] = job.isReplaced ? 1 : 0;
      out.add(job.id.variable, numbers);
    }
    return out.toArray();
  }

  /** Returns all ranks' jobs, in the same order on each, given what each has listed. */
  static Collection<ChunkJob> merge(Map<Id, ChunkJob> mine, List<byte[]> lists, Catalog catalog)
      throws IOException {
    var all = new LinkedHashMap<Id, ChunkJob>();
    for (int rank = 0; rank < lists.size(); rank++) {
      int writer = rank;
      VariableNumbers.read(
          lists.get(rank),
          catalog,
          (variable, numbers) -> {
            var id = new Id(variable, Shape.of(Arrays.copyOf(numbers, numbers.length - 1)));
            ChunkJob job = all.computeIfAbsent(id, _ -> mine.getOrDefault(id, new ChunkJob(id)));
            job.writers.add(writer);
            job.isReplaced |= numbers[numbers.length - 1] != 0;
          });
    }
    return all.values();
  }
}
