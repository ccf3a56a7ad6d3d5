package io.hyperslab.tests.comm;

import static io.hyperslab.comm.Communicator.ANY_RANK;
import static io.hyperslab.comm.Communicator.ANY_TAG;
import static io.hyperslab.comm.Communicator.NO_RANK;
import static io.hyperslab.tests.comm.Round.value;

import io.hyperslab.HyperslabException;
import io.hyperslab.comm.Communicator;
import io.hyperslab.comm.Request;
import io.hyperslab.comm.Status;
import io.hyperslab.pack.Slab;
import io.hyperslab.tests.comm.Memory.Buffer;
import io.hyperslab.tests.comm.Memory.Kind;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.FutureTask;

/** Point to point, between neighbours in a ring; with one rank, to itself. */
record MessageContract(Communicator world, int rank, int next, int previous) {
  private static final int LARGE = 20_011;

  MessageContract(Communicator world) {
    this(
        world,
        world.rank(),
        (world.rank() + 1) % world.size(),
        (world.rank() + world.size() - 1) % world.size());
  }

  void run() throws Exception {
    try (Memory memory = new Memory(world)) {
      everyKindOfMemory(memory);
      sizesAroundTheLimits(memory);
      orderHoldsAcrossSizes(memory);
      shortBuffersAreUnharmed(memory);
    }
    tagsSelect();
    wildcardsKeepEachSendersOrder();
    probesAndRequests();
    aFloodArrivesInOrder();
    unreadMessagesStopNoBarrier();
    threadsShareARank();
    Check.equal(NO_RANK, world.sendReceive(word(1), NO_RANK, 0, word(2), NO_RANK, 0).source());
  }

  private void everyKindOfMemory(Memory memory) throws IOException {
    for (Kind from : Kind.values()) {
      for (Kind to : Kind.values()) {
        Buffer source = memory.filled(from, LARGE, i -> value(rank, i));
        Buffer target = memory.poisoned(to, LARGE + 5);
        // A blocking send into a blocking receive is the one case where both sides copy.
        if (rank % 2 == 0 && rank + 1 < world.size()) {
          world.send(source.slab(), next, 2);
        } else if (rank % 2 == 1) {
          Buffer blocked = memory.poisoned(to, LARGE);
          world.receive(blocked.slab(), previous, 2);
          blocked.expect(i -> value(previous, i));
        }
        Request receive = world.startReceive(target.slab(), previous, 3);
        world.startSend(source.slab(), next, 3).await();
        Check.equal(new Status(previous, 3, 8L * LARGE), receive.await());
        target.expect(i -> i < LARGE ? value(previous, i) : Memory.POISON);
        source.expect(i -> value(rank, i));
      }
    }
  }

  private void sizesAroundTheLimits(Memory memory) throws IOException {
    for (int bytes : new int[] {0, 1, 7, 104, 105, 1353, 8192, 16_384, 16_385, 65_537, 1_200_003}) {
      byte[] expected = new byte[bytes];
      new Random(previous).nextBytes(expected);
      byte[] data = new byte[bytes];
      new Random(rank).nextBytes(data);
      Slab both = Slab.of(data);
      Check.equal(
          new Status(previous, 0, bytes), world.sendReceive(both, next, 0, both, previous, 0));
      Check.equal(expected, data);
    }
    Buffer target = memory.poisoned(Kind.CONFINED, 300_000);
    Request receive = world.startReceive(target.slab(), previous, 0);
    world.send(memory.filled(Kind.CONFINED, 300_000, i -> value(rank, i)).slab(), next, 0);
    receive.await();
    target.expect(i -> value(previous, i));
  }

  private void orderHoldsAcrossSizes(Memory memory) throws IOException {
    int[] counts = {LARGE, 1, LARGE + 1, 0, 2};
    List<Request> sends = new ArrayList<>();
    for (int count : counts) {
      sends.add(world.startSend(memory.filled(Kind.OFF_HEAP, count, _ -> count).slab(), next, 4));
    }
    for (int count : counts) {
      Buffer target = memory.poisoned(Kind.HEAP, LARGE + 1);
      Check.equal(8L * count, world.receive(target.slab(), previous, 4).sizeBytes());
      target.expect(i -> i < count ? count : Memory.POISON);
    }
    Request.awaitAll(sends);
  }

  private void shortBuffersAreUnharmed(Memory memory) throws IOException {
    for (int count : new int[] {2, LARGE}) {
      Request send = world.startSend(memory.filled(Kind.OFF_HEAP, count, i -> i).slab(), next, 5);
      Buffer target = memory.poisoned(Kind.OFF_HEAP, count - 1);
      Check.refused(
          HyperslabException.class,
          "rank %d sent %d bytes with tag 5".formatted(previous, 8 * count),
          () -> world.receive(target.slab(), previous, 5));
      send.await();
      target.expect(_ -> Memory.POISON);
    }
  }

  private void tagsSelect() throws IOException {
    List<Request> sends = new ArrayList<>();
    for (int tag : new int[] {1, Integer.MAX_VALUE, 2, 1}) {
      sends.add(world.startSend(word(sends.size()), next, tag));
    }
    Check.equal(2L, receiveWord(previous, 2));
    Check.equal(0L, receiveWord(previous, ANY_TAG));
    Check.equal(3L, receiveWord(previous, 1));
    Check.equal(1L, receiveWord(previous, Integer.MAX_VALUE));
    Request.awaitAll(sends);
    world.barrier();
  }

  private void wildcardsKeepEachSendersOrder() throws IOException {
    List<Request> sends = new ArrayList<>();
    for (int tag = 0; tag < 5; tag++) {
      sends.add(world.startSend(word(value(rank, tag)), 0, tag));
    }
    int[] heard = new int[world.size()];
    long[] word = new long[1];
    for (int left = rank == 0 ? 5 * world.size() : 0; left > 0; left--) {
      Status status = world.receive(Slab.of(word), ANY_RANK, ANY_TAG);
      Check.equal(heard[status.source()]++, status.tag());
      Check.equal(value(status.source(), status.tag()), word[0]);
    }
    Request.awaitAll(sends);
    world.barrier();
  }

  private void probesAndRequests() throws IOException {
    Request never = world.startReceive(word(0), previous, 6);
    Request first = world.startReceive(word(0), ANY_RANK, 7);
    Request second = world.startReceive(word(0), previous, 7);
    Check.equal(Optional.empty(), world.tryProbe(ANY_RANK, ANY_TAG));
    world.barrier();
    world.send(word(1), next, 7);
    Check.equal(2, Request.awaitAny(List.of(never, second, first)));
    Check.equal(
        List.of(false, false, true), List.of(second.isComplete(), first.cancel(), never.cancel()));
    world.barrier();
    world.send(word(2), next, 7);
    while (!second.isComplete()) {
      Thread.onSpinWait();
    }
    Request send = world.startSend(Slab.of(new long[LARGE]), next, 6);
    Status offered = new Status(previous, 6, 8L * LARGE);
    Check.equal(offered, world.probe(ANY_RANK, ANY_TAG));
    Check.equal(Optional.of(offered), world.tryProbe(previous, 6));
    Check.equal(offered, world.receive(Slab.of(new long[LARGE]), previous, 6));
    send.await();
    world.barrier();
  }

  /** More than a receiver stores for one sender, and more than the transport holds. */
  private void aFloodArrivesInOrder() throws IOException {
    List<Request> sends = new ArrayList<>();
    for (int i = 0; i < 400; i++) {
      long[] data = new long[i % 2 == 0 ? 1 : 2000];
      data[0] = i;
      sends.add(world.startSend(Slab.of(data), next, 8));
    }
    world.barrier();
    long[] data = new long[2000];
    for (long i = 0; i < 400; i++) {
      world.receive(Slab.of(data), previous, 8);
      Check.equal(i, data[0]);
    }
    Request.awaitAll(sends);
  }

  /** The barriers pace the sends, so that every sender hears that its receiver is full. */
  private void unreadMessagesStopNoBarrier() throws IOException {
    List<Request> sends = new ArrayList<>();
    Slab data = Slab.of(new long[2000]);
    for (int round = 0; round < 16; round++) {
      for (int i = 0; i < 10; i++) {
        sends.add(world.startSend(data, next, 9));
      }
      world.barrier();
    }
    Slab target = Slab.of(new long[2000]);
    for (int i = 0; i < sends.size(); i++) {
      Check.equal(new Status(previous, 9, data.sizeBytes()), world.receive(target, previous, 9));
    }
    Request.awaitAll(sends);
  }

  private void threadsShareARank() throws Exception {
    List<FutureTask<Void>> tasks = new ArrayList<>();
    for (int thread = 0; thread < 3; thread++) {
      int tag = 10 + thread;
      tasks.add(new FutureTask<>(() -> circulate(tag)));
      Thread.ofPlatform().start(tasks.getLast());
    }
    for (FutureTask<Void> task : tasks) {
      task.get();
    }
  }

  private Void circulate(int tag) throws IOException {
    try (Memory memory = new Memory(world)) {
      for (int count : new int[] {1, LARGE, 3, LARGE}) {
        Thread.currentThread().interrupt();
        Buffer source = memory.filled(Kind.number(tag + rank), count, i -> value(rank, i) + tag);
        Buffer target = memory.poisoned(Kind.CONFINED, count);
        world.sendReceive(source.slab(), next, tag, target.slab(), previous, tag);
        Check.equal(true, Thread.interrupted());
        target.expect(i -> value(previous, i) + tag);
      }
    }
    return null;
  }

  private long receiveWord(int source, int tag) throws IOException {
    long[] word = new long[1];
    world.receive(Slab.of(word), source, tag);
    return word[0];
  }

  private static Slab word(long value) {
    return Slab.of(new long[] {value});
  }
}
