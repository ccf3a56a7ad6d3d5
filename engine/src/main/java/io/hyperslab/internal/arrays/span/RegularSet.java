package io.hyperslab.internal.arrays.span;

import io.hyperslab.pack.Shape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The elements where some indices of each axis meet: HDF5's regular hyperslab. */
public record RegularSet(List<Stripes> axes) implements ElementSet {
  /** Copies the list. */
  public RegularSet {
    axes = List.copyOf(axes);
  }

  /** Returns all the elements of an array. */
  public static RegularSet of(Shape shape) {
    return new RegularSet(Arrays.stream(shape.lengths()).mapToObj(n -> Stripes.run(0, n)).toList());
  }

  /** Returns the indices of the axis that is unlimited. */
  public Stripes unlimited() {
    return axes.get(unlimitedAxis());
  }

  /** Returns the same grid with other indices on the axis that is unlimited. */
  public RegularSet limited(Stripes indices) {
    var changed = new ArrayList<>(axes);
    changed.set(unlimitedAxis(), indices);
    return new RegularSet(changed);
  }

  @Override
  public int unlimitedAxis() {
    for (int axis = 0; axis < rank(); axis++) {
      if (axes.get(axis).count() == Stripes.UNLIMITED) {
        return axis;
      }
    }
    return -1;
  }

  @Override
  public int rank() {
    return axes.size();
  }

  @Override
  public long count() {
    long count = 1;
    for (Stripes axis : axes) {
      count = Math.multiplyExact(count, axis.count());
    }
    return count;
  }

  @Override
  public long start(int axis) {
    return axes.get(axis).start();
  }

  @Override
  public long end(int axis) {
    return axes.get(axis).end();
  }

  @Override
  public long numberOf(long[] index) {
    long number = 0;
    for (int axis = 0; axis < index.length; axis++) {
      long own = axes.get(axis).numberOf(index[axis]);
      if (own < 0) {
        return -1;
      }
      number = number * axes.get(axis).count() + own;
    }
    return number;
  }

  @Override
  public void locate(long number, long[] index) {
    long rest = number;
    for (int axis = index.length - 1; axis >= 0; axis--) {
      index[axis] = axes.get(axis).index(rest % axes.get(axis).count());
      rest /= axes.get(axis).count();
    }
  }
}
