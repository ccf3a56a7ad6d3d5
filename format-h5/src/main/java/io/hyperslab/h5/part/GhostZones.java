package io.hyperslab.h5.part;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.stream.Stream;

/**
 * Gives each cell that several ranks hold to exactly one of them. Overlaps are cut down the middle,
 * the largest first, as H5Part does. Where that leaves a cell with two writers or none, the lowest
 * rank that holds it takes it.
 */
final class GhostZones {
  private record Overlap(int lower, int higher, long cells) {}

  private GhostZones() {}

  /** Returns the cells that one rank writes, as disjoint boxes. */
  static List<Box> dissolve(List<Box> boxes, int rank) {
    Box[] cores = cores(boxes);
    List<Box> core = List.of(cores[rank]);
    List<Box> orphans = List.of(boxes.get(rank));
    for (int other = 0; other < cores.length; other++) {
      orphans = less(orphans, cores[other]);
      if (other < rank) {
        core = less(core, cores[other]);
        orphans = less(orphans, boxes.get(other));
      }
    }
    return Stream.concat(core.stream(), orphans.stream())
        .filter(box -> box.cellCount() > 0)
        .toList();
  }

  private static List<Box> less(List<Box> boxes, Box taken) {
    var rest = new ArrayList<Box>();
    boxes.forEach(box -> rest.addAll(box.less(taken)));
    return rest;
  }

  private static Box[] cores(List<Box> boxes) {
    Box[] cores = boxes.toArray(Box[]::new);
    var overlaps =
        new PriorityQueue<>(
            Comparator.comparingLong((Overlap overlap) -> -overlap.cells())
                .thenComparingInt(Overlap::lower)
                .thenComparingInt(Overlap::higher));
    for (int lower = 0; lower < cores.length; lower++) {
      for (int higher = lower + 1; higher < cores.length; higher++) {
        offer(overlaps, cores, lower, higher);
      }
    }
    while (!overlaps.isEmpty()) {
      Overlap next = overlaps.remove();
      // Overlaps only shrink, so one that is still its recorded size is the largest.
      if (cores[next.lower()].overlap(cores[next.higher()]) == next.cells()) {
        cut(cores, next.lower(), next.higher());
      } else {
        offer(overlaps, cores, next.lower(), next.higher());
      }
    }
    return cores;
  }

  private static void offer(PriorityQueue<Overlap> overlaps, Box[] cores, int lower, int higher) {
    long cells = cores[lower].overlap(cores[higher]);
    if (cells > 0) {
      overlaps.add(new Overlap(lower, higher, cells));
    }
  }

  /** H5Part's measure comes first; it scores flat boxes zero, and their cell count then decides. */
  private static void cut(Box[] cores, int lower, int higher) {
    for (int extra = 0; extra <= 1; extra++) {
      Box[] before = {cores[lower], cores[higher]};
      long best = 0;
      for (int axis = 0; axis < 3; axis++) {
        int early = before[0].first(axis) <= before[1].first(axis) ? 0 : 1;
        Box a = before[early];
        Box b = before[1 - early];
        long middle = (a.last(axis) + b.first(axis)) >>> 1;
        Box head = a.with(axis, a.first(axis), middle);
        Box tail = b.with(axis, middle + 1, b.last(axis));
        long score = volume(head, extra) + volume(tail, extra);
        if (b.last(axis) > a.last(axis) && score > best) {
          best = score;
          cores[lower] = early == 0 ? head : tail;
          cores[higher] = early == 0 ? tail : head;
        }
      }
      if (best > 0) {
        return;
      }
    }
  }

  private static long volume(Box box, int extra) {
    return (box.count(0) - 1 + extra) * (box.count(1) - 1 + extra) * (box.count(2) - 1 + extra);
  }
}
