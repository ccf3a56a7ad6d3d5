package io.hyperslab.tests.comm;

import static io.hyperslab.tests.comm.Round.value;

import io.hyperslab.comm.Communicator;
import io.hyperslab.comm.Message;
import io.hyperslab.comm.Request;
import io.hyperslab.comm.Status;
import io.hyperslab.pack.Slab;
import io.hyperslab.tests.comm.Memory.Buffer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;

/** Synchronous sends and matched probes, between neighbours in a ring. */
record MatchingContract(Communicator world, int next, int previous) {
  MatchingContract(Communicator world) {
    this(
        world, (world.rank() + 1) % world.size(), (world.rank() + world.size() - 1) % world.size());
  }

  void run() throws Exception {
    for (int count : new int[] {0, 1, 9001}) {
      try (Round round = new Round(world, count)) {
        aSynchronousSendAwaitsItsReceive(round);
        aMatchedMessageIsSetAside(round);
      }
    }
    threadsShareAWildcard();
    beyondAWall();
  }

  private void aSynchronousSendAwaitsItsReceive(Round r) throws IOException {
    Request send = world.startSendSynchronous(r.own(r.count).slab(), next, 1);
    world.probe(previous, 1);
    world.barrier();
    Check.equal(false, send.isComplete());
    world.barrier();
    Buffer target = r.poisoned(r.count);
    world.receive(target.slab(), previous, 1);
    Check.equal(new Status(r.rank, 1, 8L * r.count), send.await());
    target.expect(i -> value(previous, i));

    Buffer again = r.poisoned(r.count);
    Request receive = world.startReceive(again.slab(), previous, 2);
    world.sendSynchronous(r.own(r.count).slab(), next, 2);
    receive.await();
    again.expect(i -> value(previous, i));
  }

  private void aMatchedMessageIsSetAside(Round r) throws IOException {
    List<Request> sends = new ArrayList<>();
    for (int turn = 0; turn < 3; turn++) {
      int shift = turn;
      sends.add(world.startSend(r.filled(r.count, i -> value(r.rank, i + shift)).slab(), next, 3));
    }
    Status expected = new Status(previous, 3, 8L * r.count);
    Message first = world.matchedProbe(Communicator.ANY_RANK, 3);
    Optional<Message> second;
    do {
      second = world.tryMatchedProbe(previous, Communicator.ANY_TAG);
    } while (second.isEmpty());
    List<Buffer> targets =
        List.of(r.poisoned(r.count + 1), r.poisoned(r.count + 1), r.poisoned(r.count + 1));
    world.receive(targets.get(2).slab(), previous, 3);
    Check.equal(Optional.empty(), world.tryMatchedProbe(previous, 3));
    Check.equal(expected, first.status());
    if (r.count > 0) {
      Check.refused(
          IllegalArgumentException.class,
          "the target only 7",
          () -> first.receive(Slab.of(new byte[7])));
    }
    Check.equal(expected, second.get().startReceive(targets.get(1).slab()).await());
    Check.equal(expected, first.receive(targets.get(0).slab()));
    Check.refused(
        IllegalStateException.class,
        "received already",
        () -> first.receive(targets.get(0).slab()));
    for (int turn = 0; turn < 3; turn++) {
      int shift = turn;
      targets.get(turn).expect(i -> i < r.count ? value(previous, i + shift) : Memory.POISON);
    }
    Request.awaitAll(sends);
    world.barrier();
  }

  /** Each sizes its buffer by what it probed, which a plain probe could not guarantee. */
  private void threadsShareAWildcard() throws Exception {
    int each = 10;
    List<Request> sends = new ArrayList<>();
    for (int length = 1; length <= 2 * each; length++) {
      sends.add(world.startSend(Slab.of(new byte[length]), next, 4));
    }
    Callable<Long> reader =
        () -> {
          long bytes = 0;
          for (int turn = 0; turn < each; turn++) {
            Message message = world.matchedProbe(Communicator.ANY_RANK, 4);
            bytes +=
                message.receive(Slab.of(new byte[(int) message.status().sizeBytes()])).sizeBytes();
          }
          return bytes;
        };
    FutureTask<Long> other = new FutureTask<>(reader);
    Thread.ofPlatform().start(other);
    Check.equal(each * (2L * each + 1), reader.call() + other.get());
    Request.awaitAll(sends);
  }

  private void beyondAWall() throws IOException {
    Slab word = Slab.of(new long[1]);
    world.sendSynchronous(word, Communicator.NO_RANK, 0);
    Check.equal(true, world.startSendSynchronous(word, Communicator.NO_RANK, 0).isComplete());
    Status none = new Status(Communicator.NO_RANK, Communicator.ANY_TAG, 0);
    Check.equal(none, world.matchedProbe(Communicator.NO_RANK, 0).receive(word));
    Check.equal(
        none,
        world.tryMatchedProbe(Communicator.NO_RANK, 0).orElseThrow().startReceive(word).await());
  }
}
