package io.hyperslab.bench.comm;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import io.hyperslab.HyperslabException;
import io.hyperslab.comm.Communicator;
import io.hyperslab.comm.Operator;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Slab;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.function.LongUnaryOperator;

/** The cases that send messages and make collective calls. Each checks what it received. */
record Exchanges(Communicator world, Meter meter) {
  private static final int MIB = 1 << 20;
  private static final int PAGE_BYTES = 4096;
  private static final int SMALL_BATCH = 20_000;
  private static final int MESSAGE_BATCH = 50;
  private static final int ALL_REDUCE_BATCH = 20;
  private static final byte POISON = -1;

  /** One case over a pair of buffers. */
  private interface Case {
    void run(String name, MemorySegment source, MemorySegment target) throws IOException;
  }

  void run() throws IOException {
    run("one-way.8B", 8, this::pingPong);
    run("one-way.4MiB", 4 * MIB, this::pingPong);
    run("barrier", 0, (name, _, _) -> barrier(name));
    run("allreduce.8B", 8, this::allReduce);
    run("allreduce.8MiB", 8 * MIB, this::allReduce);
    run("alltoall.1MiB", (long) MIB * world.size(), this::allToAll);
    runShared("one-way.4MiB.shared", 4 * MIB, this::pingPong);
    runShared("allreduce.8MiB.shared", 8 * MIB, this::allReduce);
    runShared("alltoall.1MiB.shared", (long) MIB * world.size(), this::allToAll);
  }

  private void run(String name, long bytes, Case work) throws IOException {
    if (meter.wants(name)) {
      try (Arena arena = Arena.ofConfined()) {
        work.run(
            name,
            arena.allocate(bytes, PAGE_BYTES),
            arena.allocate(bytes, PAGE_BYTES).fill(POISON));
      }
    }
  }

  private void runShared(String name, long bytes, Case work) throws IOException {
    if (meter.wants(name)) {
      try (Communicator owner = world.duplicate()) {
        work.run(name, owner.allocate(bytes), owner.allocate(bytes).fill(POISON));
      }
    }
  }

  /** As in the peer, one buffer goes back and forth between the first two ranks. */
  private void pingPong(String name, MemorySegment source, MemorySegment target)
      throws IOException {
    if (world.size() == 1) {
      return;
    }
    int rank = world.rank();
    fill(source, i -> i);
    MemorySegment buffer = rank == 1 ? target : source;
    Slab data = Slab.of(buffer);
    int trips = buffer.byteSize() < MIB ? SMALL_BATCH : MESSAGE_BATCH;
    meter.measure(
        name,
        2 * trips,
        () -> {
          for (int i = 0; i < trips && rank < 2; i++) {
            if (rank == 0) {
              world.send(data, 1, 0);
            }
            world.receive(data, 1 - rank, 0);
            if (rank == 1) {
              world.send(data, 0, 0);
            }
          }
        });
    verify(name, buffer, i -> i);
  }

  private void barrier(String name) throws IOException {
    meter.measure(
        name,
        SMALL_BATCH,
        () -> {
          for (int i = 0; i < SMALL_BATCH; i++) {
            world.barrier();
          }
        });
  }

  private void allReduce(String name, MemorySegment source, MemorySegment target)
      throws IOException {
    fill(source, i -> i + world.rank());
    Slab terms = Primitive.FLOAT64.over(source);
    Slab sums = Primitive.FLOAT64.over(target);
    int calls = source.byteSize() < MIB ? SMALL_BATCH : ALL_REDUCE_BATCH;
    meter.measure(
        name,
        calls,
        () -> {
          for (int i = 0; i < calls; i++) {
            world.allReduce(terms, sums, Operator.SUM);
          }
        });
    long size = world.size();
    verify(name, target, i -> i * size + size * (size - 1) / 2);
  }

  private void allToAll(String name, MemorySegment source, MemorySegment target)
      throws IOException {
    long block = MIB / Double.BYTES;
    fill(source, i -> i * world.size() + world.rank());
    Slab sent = Slab.of(source);
    Slab received = Slab.of(target);
    meter.measure(
        name,
        MESSAGE_BATCH,
        () -> {
          for (int i = 0; i < MESSAGE_BATCH; i++) {
            world.allToAll(sent, received);
          }
        });
    verify(name, target, i -> (world.rank() * block + i % block) * world.size() + i / block);
  }

  private static void fill(MemorySegment memory, LongUnaryOperator values) {
    for (long i = 0; i < memory.byteSize() / Double.BYTES; i++) {
      memory.setAtIndex(JAVA_DOUBLE, i, (double) values.applyAsLong(i));
    }
  }

  private static void verify(String name, MemorySegment memory, LongUnaryOperator values)
      throws HyperslabException {
    for (long i = 0; i < memory.byteSize() / Double.BYTES; i++) {
      double found = memory.getAtIndex(JAVA_DOUBLE, i);
      if (found != (double) values.applyAsLong(i)) {
        throw new HyperslabException(
            "%s: element %d is %s, not %d".formatted(name, i, found, values.applyAsLong(i)));
      }
    }
  }
}
