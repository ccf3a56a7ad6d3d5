package io.hyperslab.bench.overlap;

/** A cube of floats that a seven-point stencil smooths, between walls that stay as they began. */
final class Stencil {
  private final int edge;
  private float[] field;
  private float[] next;

  Stencil(int edge) {
    this.edge = edge;
    field = new float[edge * edge * edge];
    next = new float[field.length];
  }

  /** Sets the first values, which depend on the seed. */
  void reset(int seed) {
    for (int i = 0; i < field.length; i++) {
      field[i] = 1 + (i * 31L + seed) % 1009;
    }
    System.arraycopy(field, 0, next, 0, field.length);
  }

  /** Returns the array that holds the field until the next sweep. */
  float[] field() {
    return field;
  }

  void sweep(int times) {
    for (int sweep = 0; sweep < times; sweep++) {
      for (int z = 1; z < edge - 1; z++) {
        for (int y = 1; y < edge - 1; y++) {
          smoothRow((z * edge + y) * edge, field, next);
        }
      }
      float[] old = field;
      field = next;
      next = old;
    }
  }

  private void smoothRow(int start, float[] source, float[] target) {
    int layer = edge * edge;
    for (int i = start + 1; i < start + edge - 1; i++) {
      float around = source[i - 1] + source[i + 1] + source[i - edge] + source[i + edge];
      target[i] = (2 * source[i] + around + source[i - layer] + source[i + layer]) / 8;
    }
  }
}
