package io.hyperslab.tests.comm;

import io.hyperslab.comm.Communicator;
import io.hyperslab.pack.Slab;
import io.hyperslab.tests.comm.Memory.Buffer;
import io.hyperslab.tests.comm.Memory.Kind;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/**
 * One size of block in a contract. The kinds of memory and the root change from rank to rank and
 * from call to call, in an order that every run repeats.
 */
final class Round implements AutoCloseable {
  final Communicator world;
  final int rank;
  final int size;
  final int count;
  private final Memory memory;
  private final Random kinds;
  private final Random roots;

  Round(Communicator world, int count) {
    this.world = world;
    this.rank = world.rank();
    this.size = world.size();
    this.count = count;
    this.memory = new Memory(world);
    this.kinds = new Random(new SplittableRandom(31L * count + rank).nextLong());
    this.roots = new Random(count);
  }

  /** A value that tells its rank and its position. */
  static long value(int rank, int index) {
    return (rank + 1L) * 1_000_000_007L + index;
  }

  int root() {
    return roots.nextInt(size);
  }

  Buffer filled(int longs, IntToLongFunction values) {
    return memory.filled(Kind.number(kinds.nextInt(Kind.values().length)), longs, values);
  }

  Buffer own(int longs) {
    return filled(longs, i -> value(rank, i));
  }

  Buffer poisoned(int longs) {
    return filled(longs, _ -> Memory.POISON);
  }

  /** A count that differs between neighbours, and is 0 for some. */
  int varying(int index) {
    return index % 3 * (count + index) / 2;
  }

  List<Buffer> forEachRank(IntFunction<Buffer> buffers) {
    return IntStream.range(0, size).mapToObj(buffers).toList();
  }

  static List<Slab> slabs(List<Buffer> buffers) {
    return buffers.stream().map(Buffer::slab).toList();
  }

  @Override
  public void close() {
    memory.close();
  }
}
