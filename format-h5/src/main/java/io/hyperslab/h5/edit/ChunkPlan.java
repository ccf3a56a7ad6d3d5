package io.hyperslab.h5.edit;

import io.hyperslab.h5.index.ChunkWalk;
import io.hyperslab.pack.Region;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;

/**
 * Who filters which chunk of a write, and in which round. Every rank works out the same plan. A
 * chunk goes to the least busy of the ranks that write to it, so most data does not travel.
 */
final class ChunkPlan {
  /** The part of one write that falls in one chunk. */
  record Part(Share share, Region inChunk, Region inRegion) {
    long sizeBytes() {
      return inRegion.elementCount() * share.dataset().element().sizeBytes();
    }
  }

  /** One chunk, and what is written to it, in order. */
  record Job(Place place, List<Part> parts) {}

  private final List<Deque<Job>> queues = new ArrayList<>();

  ChunkPlan(List<Share> shares, int rankCount) {
    var jobs = new LinkedHashMap<Place, Job>();
    for (Share share : shares) {
      DatasetNode dataset = share.dataset();
      for (var walk = new ChunkWalk(share.region(), dataset.tile());
          dataset.isFiltered() && walk.next(); ) {
        jobs.computeIfAbsent(
                new Place(dataset, walk.position()), key -> new Job(key, new ArrayList<>(1)))
            .parts()
            .add(new Part(share, walk.inChunk(), walk.inRegion()));
      }
    }
    for (int rank = 0; rank < rankCount; rank++) {
      queues.add(new ArrayDeque<>());
    }
    long[] loads = new long[rankCount];
    for (Job job : jobs.values()) {
      int owner = job.parts().getFirst().share().rank();
      for (Part part : job.parts()) {
        owner = loads[part.share().rank()] < loads[owner] ? part.share().rank() : owner;
      }
      loads[owner] += job.place().dataset().tileBytes();
      queues.get(owner).add(job);
    }
  }

  boolean isDone() {
    return queues.stream().allMatch(Deque::isEmpty);
  }

  /** Takes each rank's next chunks: one, or as many as fit in {@code roundBytes}. */
  List<List<Job>> nextRound(long roundBytes) {
    var round = new ArrayList<List<Job>>();
    for (Deque<Job> queue : queues) {
      var jobs = new ArrayList<Job>();
      long sizeBytes = 0;
      while (!queue.isEmpty()) {
        sizeBytes += queue.getFirst().place().dataset().tileBytes();
        if (sizeBytes > roundBytes && !jobs.isEmpty()) {
          break;
        }
        jobs.add(queue.remove());
      }
      round.add(jobs);
    }
    return round;
  }
}
