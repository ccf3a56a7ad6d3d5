package io.hyperslab.tests.span;

import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import java.util.Random;

/** Random parts of arrays. */
final class Samples {
  private Samples() {}

  /** Returns a region that may be strided, and is empty only if the shape is. */
  static Region region(Shape shape, Random random) {
    long[][] axes = new long[3][shape.rank()];
    for (int axis = 0; axis < shape.rank(); axis++) {
      long length = shape.length(axis);
      axes[0][axis] = length == 0 || random.nextBoolean() ? 0 : random.nextLong(length);
      axes[2][axis] = random.nextBoolean() ? 1 : 1 + random.nextInt(5);
      long most = Math.ceilDiv(length - axes[0][axis], axes[2][axis]);
      axes[1][axis] = most == 0 || random.nextBoolean() ? most : 1 + random.nextLong(most);
    }
    return Region.of(axes[0], axes[1]).strided(axes[2]);
  }
}
