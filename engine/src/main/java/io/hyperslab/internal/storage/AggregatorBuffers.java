package io.hyperslab.internal.storage;

import io.hyperslab.internal.ranks.vote.Agreement.Step;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/**
 * What a rank keeps between two-phase calls: two packets, and if it aggregates, two windows and a
 * thread that writes or reads one while the ranks exchange the other. With the windows' marks, that
 * is less than twice the buffer size.
 */
final class AggregatorBuffers implements AutoCloseable {
  private final Arena arena;
  private final int windowBytes;
  private final TransferPacket own;
  private final TransferPacket peers;
  private final List<AssemblyBuffer> windows = new ArrayList<>(2);
  private final ExecutorService thread =
      Executors.newSingleThreadExecutor(
          Thread.ofPlatform().name("hyperslab-aggregator").daemon().factory());

  @SuppressWarnings("MustBeClosedChecker") // The arena outlives the call: close() ends it.
  AggregatorBuffers(OpenedFile opened, StorageHints settings) {
    this.arena = opened.offHeap().counting(Arena.ofShared());
    this.windowBytes = settings.windowBytes();
    int packetBytes = Math.min(opened.limits().packetBytes(), settings.bufferBytes() / 4);
    this.own = new TransferPacket(arena, packetBytes);
    this.peers = new TransferPacket(arena, packetBytes);
  }

  /** Returns the packet for this rank's data. */
  TransferPacket own() {
    return own;
  }

  /** Returns the packet for the data of the ranks that this one serves. */
  TransferPacket peers() {
    return peers;
  }

  /** Returns the two windows in turn. */
  AssemblyBuffer window(long turn) {
    int index = (int) (turn % 2);
    while (windows.size() <= index) {
      windows.add(new AssemblyBuffer(arena.allocate(windowBytes)));
    }
    return windows.get(index);
  }

  Future<Boolean> inBackground(Step step) {
    return thread.submit(() -> {
      step.run();
      return true;
    });
  }

  @Override
  public void close() {
    thread.shutdown();
    arena.close();
  }
}
