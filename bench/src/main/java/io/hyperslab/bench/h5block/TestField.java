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
import java.util.List;

/** One rank's block of the field, with a buffer for each step. */
final class TestField {
  private static final long PAGE_BYTES = 4096;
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

  private void visit(boolean filling) throws HyperslabException {
    long index = 0;
    for (long step = 0; step < steps; step++) {
      for (long k = box.first(2); k <= box.last(2); k++) {
        for (long j = box.first(1); j <= box.last(1); j++) {
          long base = ((step * 131 + k) * 131 + j) * 131 + box.first(0);
          long wrong = row(filling, index, base);
          if (wrong >= 0) {
            throw new HyperslabException(
                "step %s: cell (%s, %s, %s) reads back as %s"
                    .formatted(
                        step,
                        box.first(0) + wrong,
                        j,
                        k,
                        memory.getAtIndex(ValueLayout.JAVA_FLOAT, index + wrong)));
          }
          index += box.count(0);
        }
      }
    }
  }

  /** Returns the first cell of a row that is wrong, or -1. */
  private long row(boolean filling, long index, long base) {
    int count = (int) box.count(0);
    for (int i = 0; i < count; i++) {
      float value = (float) (((int) base + i) & 0xff_ffff);
      if (filling) {
        memory.setAtIndex(ValueLayout.JAVA_FLOAT, index + i, value);
      } else if (memory.getAtIndex(ValueLayout.JAVA_FLOAT, index + i) != value) {
        return i;
      }
    }
    return -1;
  }
}
