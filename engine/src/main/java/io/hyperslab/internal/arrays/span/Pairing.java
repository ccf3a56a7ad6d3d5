package io.hyperslab.internal.arrays.span;

import io.hyperslab.pack.Region;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Finds the elements of a source that a region of a virtual dataset shows, where two limited
 * subsets of equal size are paired off in row-major order. For one read, on one thread.
 */
public final class Pairing {
  private final ElementSet target;
  private final ElementSet source;
  private final Region region;
  private final Sink sink;

  // For the box and for the source's region: the starts, counts and strides.
  private final long[][] box;
  private final long[][] part;

  /** Takes a box within the region's shape, and as many elements of the source. */
  @FunctionalInterface
  public interface Sink {
    /** The two may differ in shape, but have the same order. */
    void accept(Region box, Region inSource) throws IOException;
  }

  /** Places along an axis of the box and one of the source, which both go in even steps. */
  private static final class Steps {
    final long place;
    final long index;
    long placeStride = 1;
    long indexStride = 1;
    long count = 1;

    Steps(long place, long index) {
      this.place = place;
      this.index = index;
    }

    /** Takes one more pair, if it is the next step. */
    boolean extend(long nextPlace, long nextIndex) {
      if (count == 1) {
        placeStride = nextPlace - place;
        indexStride = nextIndex - index;
      }
      boolean fits =
          nextPlace - place == count * placeStride && nextIndex - index == count * indexStride;
      count += fits ? 1 : 0;
      return fits;
    }
  }

  private Pairing(ElementSet target, ElementSet source, Region region, Sink sink) {
    this.target = target;
    this.source = source;
    this.region = region;
    this.sink = sink;
    box = element(target.rank());
    part = element(source.rank());
  }

  private static long[][] element(int rank) {
    long[][] axes = new long[3][rank];
    Arrays.fill(axes[1], 1);
    Arrays.fill(axes[2], 1);
    return axes;
  }

  /** Hands over all of a region's elements that lie in the target. */
  public static void cut(ElementSet target, ElementSet source, Region region, Sink sink)
      throws IOException {
    var pairing = new Pairing(target, source, region, sink);
    if (!meets(target, region)) {
      return;
    }
    if (target instanceof RegularSet to
        && source instanceof RegularSet from
        && Arrays.equals(lengths(to), lengths(from))) {
      pairing.byAxes(to, from);
    } else {
      pairing.byElements(0, new long[target.rank()]);
    }
  }

  /** Tells whether a region has an element within the bounds of a subset. */
  public static boolean meets(ElementSet subset, Region region) {
    for (int axis = 0; axis < region.rank(); axis++) {
      if (placeOf(region, axis, subset.start(axis)) >= placeOf(region, axis, subset.end(axis))) {
        return false;
      }
    }
    return true;
  }

  /** Returns how many of a region's indices on an axis lie below one. */
  private static long placeOf(Region region, int axis, long index) {
    return Math.clamp(
        Math.ceilDiv(index - region.start(axis), region.stride(axis)), 0, region.count(axis));
  }

  private long indexAt(int axis, long place) {
    return region.start(axis) + place * region.stride(axis);
  }

  private static long[] lengths(RegularSet grid) {
    return grid.axes().stream().mapToLong(Stripes::count).filter(count -> count > 1).toArray();
  }

  /** Grids of one shape, but for axes of one index, pair off axis by axis. */
  private void byAxes(RegularSet to, RegularSet from) throws IOException {
    Arrays.setAll(part[0], from::start);
    var longAxes =
        IntStream.range(0, from.rank())
            .filter(axis -> from.axes().get(axis).count() > 1)
            .iterator();
    int[] twins = new int[to.rank()];
    var steps = new ArrayList<List<Steps>>();
    for (int axis = 0; axis < twins.length; axis++) {
      Stripes own = to.axes().get(axis);
      twins[axis] = own.count() > 1 ? longAxes.nextInt() : -1;
      steps.add(steps(axis, own, twins[axis] < 0 ? own : from.axes().get(twins[axis])));
      if (steps.getLast().isEmpty()) {
        return;
      }
    }
    combine(0, steps, twins);
  }

  private List<Steps> steps(int axis, Stripes to, Stripes from) {
    long first = placeOf(region, axis, to.start());
    long end = placeOf(region, axis, to.end());
    if (to.isRun() && (from.isRun() || from.block() == 1)) {
      var all = new Steps(first, from.index(to.numberOf(indexAt(axis, first))));
      all.count = end - first;
      all.indexStride =
          all.count == 1 ? 1 : region.stride(axis) * (from.isRun() ? 1 : from.stride());
      return List.of(all);
    }
    var steps = new ArrayList<Steps>();
    for (long place = first; place < end; place++) {
      long number = to.numberOf(indexAt(axis, place));
      if (number >= 0 && (steps.isEmpty() || !steps.getLast().extend(place, from.index(number)))) {
        steps.add(new Steps(place, from.index(number)));
      }
    }
    return steps;
  }

  private void combine(int axis, List<List<Steps>> steps, int[] twins) throws IOException {
    if (axis == twins.length) {
      emit();
      return;
    }
    for (Steps each : steps.get(axis)) {
      set(each, axis, twins[axis]);
      combine(axis + 1, steps, twins);
    }
  }

  private void set(Steps steps, int axis, int twin) {
    box[0][axis] = steps.place;
    box[1][axis] = steps.count;
    box[2][axis] = steps.placeStride;
    if (twin >= 0) {
      part[0][twin] = steps.index;
      part[1][twin] = steps.count;
      part[2][twin] = steps.indexStride;
    }
  }

  private void emit() throws IOException {
    sink.accept(
        Region.of(box[0], box[1]).strided(box[2]), Region.of(part[0], part[1]).strided(part[2]));
  }

  /** Any subsets pair off element by element, in runs along the last axis of both. */
  private void byElements(int axis, long[] index) throws IOException {
    if (index.length == 0) {
      source.locate(0, part[0]);
      emit();
      return;
    }
    long first = placeOf(region, axis, target.start(axis));
    long end = placeOf(region, axis, target.end(axis));
    if (axis == index.length - 1) {
      row(first, end, index);
      return;
    }
    for (long place = first; place < end; place++) {
      box[0][axis] = place;
      index[axis] = indexAt(axis, place);
      byElements(axis + 1, index);
    }
  }

  private void row(long first, long end, long[] index) throws IOException {
    int axis = index.length - 1;
    int twin = source.rank() - 1;
    long[] found = new long[source.rank()];
    Steps run = null;
    for (long place = first; place < end; place++) {
      index[axis] = indexAt(axis, place);
      long number = target.numberOf(index);
      if (number < 0) {
        continue;
      }
      source.locate(number, found);
      if (run != null) {
        if (Arrays.equals(found, 0, twin, part[0], 0, twin) && run.extend(place, found[twin])) {
          continue;
        }
        set(run, axis, twin);
        emit();
      }
      System.arraycopy(found, 0, part[0], 0, found.length);
      run = new Steps(place, twin < 0 ? 0 : found[twin]);
    }
    if (run != null) {
      set(run, axis, twin);
      emit();
    }
  }
}
