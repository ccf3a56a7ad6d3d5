package io.hyperslab.gates.comm;

import io.hyperslab.comm.Communicator;
import io.hyperslab.comm.Request;
import io.hyperslab.gates.AllocatesNothing;
import io.hyperslab.gates.Within;
import io.hyperslab.pack.Slab;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** A small message costs a few hand-offs through a queue, and a large one a single copy. */
@State(Scope.Thread)
public class MessageGate {
  private static final int LARGE_BYTES = 4 << 20;

  private final IdleRanks ranks = new IdleRanks(0);
  private final Communicator sender = ranks.get(0).world();
  private final Communicator receiver = ranks.get(1).world();
  private final BlockingQueue<Slab> queue = new ArrayBlockingQueue<>(16);
  private final MemorySegment source = Arena.ofAuto().allocate(LARGE_BYTES, 4096).fill((byte) 1);
  private final MemorySegment target = Arena.ofAuto().allocate(LARGE_BYTES, 4096);
  private final Slab sentWord = Slab.of(source.asSlice(0, Long.BYTES));
  private final Slab receivedWord = Slab.of(target.asSlice(0, Long.BYTES));

  @Benchmark
  public Slab handOff() throws InterruptedException {
    queue.put(sentWord);
    return queue.take();
  }

  @Benchmark
  @Within(factor = 15, of = "handOff")
  @AllocatesNothing
  public long smallMessage() throws IOException {
    sender.send(sentWord, 1, 0);
    return receiver.receive(receivedWord, 0, 0).sizeBytes();
  }

  @Benchmark
  public void plainCopy() {
    target.copyFrom(source);
  }

  @Benchmark
  @Within(factor = 1.5, of = "plainCopy")
  public long largeMessage() throws IOException {
    Request send = sender.startSend(Slab.of(source), 1, 0);
    receiver.receive(Slab.of(target), 0, 0);
    return send.await().sizeBytes();
  }

  @TearDown
  public void release() throws Exception {
    ranks.release();
  }
}
