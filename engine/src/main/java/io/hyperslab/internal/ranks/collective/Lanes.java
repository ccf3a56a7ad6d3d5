package io.hyperslab.internal.ranks.collective;

import io.hyperslab.pack.Primitive;
import java.lang.foreign.MemorySegment;

/**
 * Two small arrays of one primitive, and the loops that combine the right one into the left. The
 * compiler turns loops over arrays into vector code, which it does not for loops over segments.
 */
abstract sealed class Lanes {
  final Primitive element;
  final MemorySegment left;
  final MemorySegment right;

  private Lanes(Primitive element, MemorySegment left, MemorySegment right) {
    this.element = element;
    this.left = left;
    this.right = right;
  }

  /** Lanes of this many bytes each, which is a multiple of 8. */
  static Lanes of(Primitive element, int bytes) {
    return switch (element) {
      case FLOAT64 -> new Doubles(new double[bytes / 8], new double[bytes / 8]);
      case FLOAT32 -> new Floats(new float[bytes / 4], new float[bytes / 4]);
      case INT32, UINT32 -> new Ints(element, new int[bytes / 4], new int[bytes / 4]);
      default -> new Longs(element, new long[bytes / 8], new long[bytes / 8]);
    };
  }

  /** Combines the first elements of the right lane into the left. */
  abstract void combine(Arithmetic operator, int count);

  private static final class Doubles extends Lanes {
    private final double[] a;
    private final double[] b;

    Doubles(double[] a, double[] b) {
      super(Primitive.FLOAT64, MemorySegment.ofArray(a), MemorySegment.ofArray(b));
      this.a = a;
      this.b = b;
    }

    @Override
    void combine(Arithmetic operator, int count) {
      if (operator == Arithmetic.SUM) {
        for (int i = 0; i < count; i++) {
          a[i] += b[i];
        }
      } else if (operator == Arithmetic.MIN) {
        for (int i = 0; i < count; i++) {
          a[i] = Math.min(a[i], b[i]);
        }
      } else if (operator == Arithmetic.MAX) {
        for (int i = 0; i < count; i++) {
          a[i] = Math.max(a[i], b[i]);
        }
      } else {
        Scalars.combine(operator, element, left, right, count);
      }
    }
  }

  private static final class Floats extends Lanes {
    private final float[] a;
    private final float[] b;

    Floats(float[] a, float[] b) {
      super(Primitive.FLOAT32, MemorySegment.ofArray(a), MemorySegment.ofArray(b));
      this.a = a;
      this.b = b;
    }

    @Override
    void combine(Arithmetic operator, int count) {
      if (operator == Arithmetic.SUM) {
        for (int i = 0; i < count; i++) {
          a[i] += b[i];
        }
      } else if (operator == Arithmetic.MIN) {
        for (int i = 0; i < count; i++) {
          a[i] = Math.min(a[i], b[i]);
        }
      } else if (operator == Arithmetic.MAX) {
        for (int i = 0; i < count; i++) {
          a[i] = Math.max(a[i], b[i]);
        }
      } else {
        Scalars.combine(operator, element, left, right, count);
      }
    }
  }

  private static final class Ints extends Lanes {
    private final int[] a;
    private final int[] b;

    Ints(Primitive element, int[] a, int[] b) {
      super(element, MemorySegment.ofArray(a), MemorySegment.ofArray(b));
      this.a = a;
      this.b = b;
    }

    @Override
    void combine(Arithmetic operator, int count) {
      if (operator == Arithmetic.SUM) {
        for (int i = 0; i < count; i++) {
          a[i] += b[i];
        }
      } else if (element == Primitive.INT32 && operator == Arithmetic.MIN) {
        for (int i = 0; i < count; i++) {
          a[i] = Math.min(a[i], b[i]);
        }
      } else if (element == Primitive.INT32 && operator == Arithmetic.MAX) {
        for (int i = 0; i < count; i++) {
          a[i] = Math.max(a[i], b[i]);
        }
      } else {
        Scalars.combine(operator, element, left, right, count);
      }
    }
  }

  private static final class Longs extends Lanes {
    private final long[] a;
    private final long[] b;

    Longs(Primitive element, long[] a, long[] b) {
      super(element, MemorySegment.ofArray(a), MemorySegment.ofArray(b));
      this.a = a;
      this.b = b;
    }

    @Override
    void combine(Arithmetic operator, int count) {
      if (element.sizeBytes() == Long.BYTES && operator == Arithmetic.SUM) {
        for (int i = 0; i < count; i++) {
          a[i] += b[i];
        }
      } else if (element == Primitive.INT64 && operator == Arithmetic.MIN) {
        for (int i = 0; i < count; i++) {
          a[i] = Math.min(a[i], b[i]);
        }
      } else if (element == Primitive.INT64 && operator == Arithmetic.MAX) {
        for (int i = 0; i < count; i++) {
          a[i] = Math.max(a[i], b[i]);
        }
      } else {
        Scalars.combine(operator, element, left, right, count);
      }
    }
  }
}
