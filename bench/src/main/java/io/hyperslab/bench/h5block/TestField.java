package io.hyperslab.bench.h5block;

import io.hyperslab.HyperslabException;
import io.hyperslab.comm.Communicator;
import io.hyperslab.h5.part.Box;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Shape;
import io.hyperslab.pack.Slab;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.List;

/** One rank's block of the field, with a buffer for each step. */
final class TestField {
  private static final long PAGE_BYTES = 4096;
  private static final int PLANE_CELLS = 1 << 16;
  private static final byte POISON = (byte) 0xA5;

  private final Box box;
  private final Shape grid;
  private final int steps;
  private final long stepBytes;
  private final MemorySegment memory;

  TestField(Communicator world, List<Integer> block, int steps, Arena arena) {
    this.steps = steps;
    int x = rootDivisor(world.size(), 3);
    int y = rootDivisor(world.size() / x, 2);
    grid = Shape.of(x, y, world.size() / x / y);
    long i = (long) (world.rank() % x) * block.get(0);
    long j = (long) (world.rank() / x % y) * block.get(1);
    long k = (long) (world.rank() / x / y) * block.get(2);
    box = Box.of(i, i + block.get(0) - 1, j, j + block.get(1) - 1, k, k + block.get(2) - 1);
    stepBytes = Math.multiplyExact(box.cellCount(), Float.BYTES);
    memory = arena.allocate(Math.multiplyExact(stepBytes, steps), PAGE_BYTES);
  }

  /** Returns the least divisor of a number that is at least its root of some degree. */
  private static int rootDivisor(int number, int degree) {
    int divisor = 1;
    while (Math.pow(divisor, degree) < number || number % divisor != 0) {
      divisor++;
    }
    return divisor;
  }

  Box box() {
    return box;
  }

  /** Returns the number of ranks along i, j and k. */
  Shape grid() {
    return grid;
  }

  long totalBytes() {
    return memory.byteSize() * grid.elementCount();
  }

  Slab step(int step) {
    return Primitive.FLOAT32.over(memory.asSlice(step * stepBytes, stepBytes));
  }

  void poison() {
    memory.fill(POISON);
  }

  void fill() throws HyperslabException {
    visit(true);
  }

  void verify() throws HyperslabException {
    visit(false);
  }

  /**
   * Fills or checks a plane at a time. A cell at a time would set the JIT to work on accesses to
   * segments, and it would still hold a core when the timing starts.
   */
  private void visit(boolean filling) throws HyperslabException {
    int width = (int) box.count(0);
    int rows = (int) Math.clamp(PLANE_CELLS / width, 1, box.count(1));
    float[] expected = new float[rows * width];
    float[] found = new float[expected.length];
    long atBytes = 0;
    for (long step = 0; step < steps; step++) {
      for (long k = box.first(2); k <= box.last(2); k++) {
        for (long j = box.first(1); j <= box.last(1); j += rows) {
          int cells = (int) Math.min(rows, box.last(1) + 1 - j) * width;
          compute(
              expected, cells, width, (int) (((step * 131 + k) * 131 + j) * 131 + box.first(0)));
          if (filling) {
            MemorySegment.copy(expected, 0, memory, ValueLayout.JAVA_FLOAT, atBytes, cells);
          } else {
            MemorySegment.copy(memory, ValueLayout.JAVA_FLOAT, atBytes, found, 0, cells);
            int wrong = Arrays.mismatch(expected, 0, cells, found, 0, cells);
            if (wrong >= 0) {
              throw new HyperslabException(
                  "step %s: cell (%s, %s, %s) reads back as %s"
                      .formatted(
                          step, box.first(0) + wrong % width, j + wrong / width, k, found[wrong]));
            }
          }
          atBytes += (long) cells * Float.BYTES;
        }
      }
    }
  }

  private static void compute(float[] values, int cells, int width, int first) {
    for (int at = 0, base = first; at < cells; at += width, base += 131) {
      for (int i = 0; i < width; i++) {
        values[at + i] = (float) ((base + i) & 0xff_ffff);
      }
    }
  }
}
