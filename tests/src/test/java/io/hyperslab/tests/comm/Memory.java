package io.hyperslab.tests.comm;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.hyperslab.comm.Communicator;
import io.hyperslab.pack.Datatype;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Slab;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntToLongFunction;

/** Makes buffers of longs in each kind of memory, since each kind travels by another path. */
final class Memory implements AutoCloseable {
  static final long POISON = -7;

  private final Communicator world;
  private final Arena confined = Arena.ofConfined();
  private final Arena shared = Arena.ofShared();
  private final List<MemorySegment> allocated = new ArrayList<>();

  enum Kind {
    HEAP,
    OFF_HEAP,
    CONFINED,
    ALLOCATED,
    STRIDED;

    static Kind number(int index) {
      return values()[index % values().length];
    }
  }

  /** Values with poison before them, after them and, if strided, between them. */
  record Buffer(Kind kind, MemorySegment memory, int count, Slab slab) {
    Slab range(long first, long length) {
      return slab.slice(first * Long.BYTES, length * Long.BYTES);
    }

    void expect(IntToLongFunction values) {
      long[] found = memory.toArray(JAVA_LONG);
      long[] wanted = image(kind, count, values);
      int at = Arrays.mismatch(wanted, found);
      if (at >= 0) {
        throw new AssertionError(
            "word %d around %d longs in %s memory is %d, not %d"
                .formatted(at, count, kind, found[at], wanted[at]));
      }
    }
  }

  Memory(Communicator world) {
    this.world = world;
  }

  Buffer poisoned(Kind kind, int count) {
    return filled(kind, count, _ -> POISON);
  }

  Buffer filled(Kind kind, int count, IntToLongFunction values) {
    MemorySegment image = MemorySegment.ofArray(image(kind, count, values));
    MemorySegment memory =
        switch (kind) {
          case HEAP -> image;
          case OFF_HEAP, STRIDED -> shared.allocate(image.byteSize(), 8).copyFrom(image);
          case CONFINED -> confined.allocate(image.byteSize(), 8).copyFrom(image);
          case ALLOCATED -> {
            allocated.add(world.allocate(image.byteSize()));
            yield allocated.getLast().copyFrom(image);
          }
        };
    Datatype type = Datatype.vector(count, 1, stride(kind), Primitive.INT64);
    return new Buffer(kind, memory, count, type.over(memory, Long.BYTES, 1));
  }

  private static long[] image(Kind kind, int count, IntToLongFunction values) {
    int stride = stride(kind);
    long[] image = new long[count * stride + 2];
    Arrays.fill(image, POISON);
    for (int i = 0; i < count; i++) {
      image[1 + i * stride] = values.applyAsLong(i);
    }
    return image;
  }

  private static int stride(Kind kind) {
    return kind == Kind.STRIDED ? 2 : 1;
  }

  @Override
  public void close() {
    allocated.forEach(world::free);
    confined.close();
    shared.close();
  }
}
