package io.hyperslab.tests.comm;

import static io.hyperslab.pack.Primitive.FLOAT32;
import static io.hyperslab.pack.Primitive.FLOAT64;
import static io.hyperslab.pack.Primitive.INT16;
import static io.hyperslab.pack.Primitive.INT32;
import static io.hyperslab.pack.Primitive.INT64;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import io.hyperslab.comm.Communicator;
import io.hyperslab.comm.Operator;
import io.hyperslab.pack.Datatype;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Slab;
import io.hyperslab.window.Epoch;
import io.hyperslab.window.Window;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** Min-loc and max-loc on MPI's pairs of a value and an int, laid out as C pads them. */
record PairContract(Communicator world) {
  /** More than a lane, than half an exchange and than a piece of a window's update. */
  private static final int COUNT = 2801;

  private record Pairs(Primitive value, int locationByte, MemorySegment memory) {
    Pairs(Primitive value, MemorySegment memory) {
      this(value, (int) Math.max(4, value.sizeBytes()), memory);
      memory.fill((byte) 7);
    }

    Datatype type() {
      return Datatype.contiguous(
          COUNT, Datatype.struct(new long[] {1, 1}, new long[] {0, locationByte}, value, INT32));
    }

    Slab slab() {
      return type().over(memory, 0, 1);
    }

    Pairs of(IntUnaryOperator ranks) {
      for (int index = 0; index < COUNT; index++) {
        int rank = ranks.applyAsInt(index);
        int number = number(rank, index);
        long at = 2L * locationByte * index;
        switch (value) {
          case FLOAT64 -> memory.set(JAVA_DOUBLE, at, number);
          case FLOAT32 -> memory.set(JAVA_FLOAT, at, number);
          case INT64 -> memory.set(JAVA_LONG, at, number);
          case INT32 -> memory.set(JAVA_INT, at, number);
          default -> memory.set(JAVA_SHORT, at, (short) number);
        }
        memory.set(JAVA_INT, at + locationByte, -rank);
      }
      return this;
    }
  }

  void run() throws IOException {
    boolean least = false;
    for (Primitive value : List.of(FLOAT64, FLOAT32, INT64, INT32, INT16)) {
      least = !least;
      Operator operator =
          least ? Operator.minLocation(value, INT32) : Operator.maxLocation(value, INT32);
      int sign = least ? 1 : -1;
      Pairs own = pairs(value).of(_ -> world.rank());
      Pairs expected = pairs(value).of(index -> winner(sign, index));
      Pairs found = pairs(value);
      world.allReduce(own.slab(), found.slab(), operator);
      Check.equal(-1L, expected.memory.mismatch(found.memory));
      found = pairs(value);
      world.startAllReduce(own.slab(), found.slab(), operator).await();
      Check.equal(-1L, expected.memory.mismatch(found.memory));
      if (value.sizeBytes() == Long.BYTES) {
        found = pairs(value).of(_ -> 0);
        try (Window window = Window.create(world, found.memory);
            Epoch epoch = window.fence()) {
          epoch.at(0).accumulate(own.slab(), 0, own.type(), operator);
        }
        Check.equal(-1L, world.rank() == 0 ? expected.memory.mismatch(found.memory) : -1);
      }
    }
    Slab mixed = pairs(FLOAT64).slab();
    Slab reals = Slab.of(new double[3]);
    illegal("use Operator.minLocation", () -> world.allReduce(mixed, mixed, Operator.MIN_LOCATION));
    illegal(
        "all FLOAT64", () -> world.allReduce(reals, reals, Operator.minLocation(FLOAT64, INT32)));
    illegal(
        "items of 6 bytes",
        () ->
            world.allReduce(
                mixed.slice(0, 8), mixed.slice(0, 8), Operator.maxLocation(INT16, INT32)));
    illegal("cannot combine CHAR", () -> Operator.minLocation(Primitive.CHAR, INT32));
  }

  /** Negative for some, and often the same on several ranks. */
  private static int number(int rank, int index) {
    return (rank * (index % 7) + index) % 4 - 2;
  }

  /** Among equals the last rank, since its location is the least. */
  private int winner(int sign, int index) {
    int best = 0;
    for (int rank = 1; rank < world.size(); rank++) {
      best = sign * number(rank, index) <= sign * number(best, index) ? rank : best;
    }
    return best;
  }

  private static Pairs pairs(Primitive value) {
    return new Pairs(value, MemorySegment.ofArray(new long[2 * COUNT]));
  }

  private static void illegal(String words, Check.Call call) {
    Check.refused(IllegalArgumentException.class, words, call);
  }
}
