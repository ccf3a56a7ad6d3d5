package io.hyperslab.internal.storage;

import io.hyperslab.comm.Communicator;
import io.hyperslab.comm.Operator;
import io.hyperslab.comm.Request;
import io.hyperslab.internal.ranks.vote.Agreement;
import io.hyperslab.internal.ranks.vote.Agreement.Step;
import io.hyperslab.internal.ranks.vote.Causes;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * One collective write or read through aggregators.
 *
 * <p>In step s of a cycle each rank is the client of the rank s after it and serves the rank s
 * before it, one packet at a time, so memory does not grow with the number of ranks. A rank that
 * fails keeps to the protocol until it can say so, and then the call fails everywhere.
 */
final class TwoPhase {
  private static final int PACKET_TAG = 0;
  private static final int REPLY_TAG = 1;

  private final Communicator ranks;
  private final OpenedFile opened;
  private final AggregatorBuffers buffers;
  private final List<Integer> aggregators;
  private final Schedule schedule;

  /** Each rank's place among the aggregators, or -1. */
  private final int[] places;

  private @Nullable Future<?> background;
  private @Nullable Exception failure;
  private long turn;

  TwoPhase(
      Communicator ranks,
      OpenedFile opened,
      AggregatorBuffers buffers,
      List<Integer> aggregators,
      Schedule schedule) {
    this.ranks = ranks;
    this.opened = opened;
    this.buffers = buffers;
    this.aggregators = aggregators;
    this.schedule = schedule;
    this.places = new int[ranks.size()];
    Arrays.fill(places, -1);
    for (int i = 0; i < aggregators.size(); i++) {
      places[aggregators.get(i)] = i;
    }
  }

  /**
   * Writes, given the footprint of all ranks together, which is not empty.
   *
   * @param own runs outside the schedule, which this rank writes itself
   */
  void write(Footprint all, List<Transfer> own) throws IOException {
    if (places[ranks.rank()] == schedule.ownerOf(all.endBytes() - 1)) {
      attempt(() -> makeRoom(all));
    }
    try {
      Cycle first = first();
      if (places[ranks.rank()] >= 0 || !own.isEmpty()) {
        // From now on every writer sees a truncation, though a write may restore some length.
        Space space = opened.space();
        attempt(() -> space.expectLength(Math.min(all.endBytes(), space.requireIntact())));
      }
      for (int i = 0; first != null && i < own.size(); i++) {
        Transfer run = own.get(i);
        start(true, () -> opened.coherently(true, run.startBytes, run.endBytes, () -> store(run)));
      }
      for (Cycle cycle = first; cycle != null; cycle = after(cycle)) {
        AssemblyBuffer window = windowOf(cycle);
        exchange(true, cycle, window);
        if (window != null) {
          finishBackground();
          long endBytes = cycle.endBytes();
          start(cycle.isLast(), () -> store(window, endBytes));
        }
      }
    } finally {
      finishBackground();
    }
    Agreement.all(ranks, "write", () -> Causes.rethrow(failure));
  }

  /** Only the last byte's aggregator may lengthen the file, since that may write the byte. */
  private void makeRoom(Footprint all) throws IOException {
    if (opened.kind().isLocal() && all.spanBytes() / 2 <= all.bytes()) {
      // Only for speed: the writes themselves report a full disk.
      opened.space().reserveAhead(all.startBytes(), all.endBytes());
    }
    opened.coherently(
        true, all.endBytes() - 1, all.endBytes(), () -> opened.space().grow(all.endBytes()));
  }

  private void store(AssemblyBuffer window, long endBytes) throws IOException {
    opened.space().requireIntact();
    opened.coherently(true, window.startBytes(), endBytes, () -> window.writeTo(opened.file()));
  }

  /** Writes one run, through a window unless the memory holds it as the file does. */
  private void store(Transfer run) throws IOException {
    MemorySegment stage = buffers.window(0).memory();
    for (long at = run.startBytes; at < run.endBytes; ) {
      long bytes = Math.min(Sweep.boundaryAfter(at, stage.byteSize()), run.endBytes) - at;
      Transfer piece = run.slice(at - run.startBytes, bytes);
      MemorySegment data = piece.verbatim();
      if (data == null) {
        data = stage.asSlice(0, bytes);
        piece.move(true, data, 0);
        Faults.deliver();
      }
      opened.space().requireIntact();
      opened.file().write(at, data);
      at += bytes;
    }
  }

  /** Reads, if some rank has data. */
  void read() throws IOException {
    try {
      Cycle cycle = first();
      AssemblyBuffer window = load(cycle, true);
      while (cycle != null) {
        finishBackground();
        Cycle next = after(cycle);
        AssemblyBuffer nextWindow = load(next, false);
        exchange(false, cycle, window);
        cycle = next;
        window = nextWindow;
      }
    } finally {
      finishBackground();
    }
    Agreement.all(ranks, "read", () -> Causes.rethrow(failure));
  }

  private @Nullable AssemblyBuffer load(@Nullable Cycle cycle, boolean now) {
    AssemblyBuffer window = cycle == null ? null : windowOf(cycle);
    if (cycle != null && window != null) {
      long from = cycle.startBytes();
      long to = cycle.endBytes();
      start(now, () -> opened.coherently(false, from, to, () -> fill(window, from, to)));
    }
    return window;
  }

  private void fill(AssemblyBuffer window, long startBytes, long endBytes) throws IOException {
    MemorySegment range =
        window.memory().asSlice(startBytes - window.startBytes(), endBytes - startBytes);
    opened.space().read(startBytes, range);
  }

  private @Nullable Cycle first() throws IOException {
    return announce(ranks.allReduce(schedule.nextCycle(), Operator.MIN));
  }

  private @Nullable Cycle after(Cycle cycle) throws IOException {
    return cycle.isLast() ? null : announce(cycle.next());
  }

  private @Nullable Cycle announce(long number) throws IOException {
    Cycle cycle = new Cycle(ranks, aggregators, schedule, number, failure != null);
    return cycle.isStopped() ? null : cycle;
  }

  private @Nullable AssemblyBuffer windowOf(Cycle cycle) {
    if (!cycle.servesAny()) {
      return null;
    }
    AssemblyBuffer window = buffers.window(turn++);
    window.moveTo(schedule.windowStartBytes(cycle.number(), places[ranks.rank()]));
    return window;
  }

  private void exchange(boolean writing, Cycle cycle, @Nullable AssemblyBuffer window)
      throws IOException {
    int rank = ranks.rank();
    int size = ranks.size();
    if (window != null) {
      attempt(() -> window.copy(writing, cycle.partsFor(places[rank])));
    }
    for (int step = 1; step < size; step++) {
      int server = (rank + step) % size;
      int client = (rank - step + size) % size;
      List<Transfer> parts = cycle.partsFor(places[server]);
      boolean asking = !parts.isEmpty();
      AssemblyBuffer serving = cycle.serves(client) ? window : null;
      if (asking) {
        buffers.own().begin(parts, schedule.windowStartBytes(cycle.number(), places[server]));
      }
      while (asking || serving != null) {
        Request sent = asking ? ask(writing, server) : null;
        Request replied = serving != null ? serve(writing, client, serving) : null;
        if (sent != null) {
          finishAsking(writing, server, sent);
        }
        if (replied != null) {
          replied.await();
        }
        asking = asking && !buffers.own().isLast();
        serving = buffers.peers().isLast() ? null : serving;
      }
    }
  }

  private Request ask(boolean writing, int server) throws IOException {
    TransferPacket packet = buffers.own();
    packet.describeNext();
    if (writing) {
      attempt(() -> packet.moveMemory(true));
    }
    if (failure != null) {
      packet.cancel();
    }
    return ranks.startSend(packet.message(writing), server, PACKET_TAG);
  }

  private void finishAsking(boolean writing, int server, Request sent) throws IOException {
    sent.await();
    if (!writing) {
      ranks.receive(buffers.own().data(), server, REPLY_TAG);
      attempt(() -> buffers.own().moveMemory(false));
    }
  }

  private @Nullable Request serve(boolean writing, int client, AssemblyBuffer window)
      throws IOException {
    TransferPacket packet = buffers.peers();
    packet.receive(ranks, client, PACKET_TAG);
    attempt(() -> window.copy(writing, packet.transfers(window.startBytes())));
    return writing ? null : ranks.startSend(packet.data(), client, REPLY_TAG);
  }

  /** Starts I/O on a window, on this thread if nothing could overlap it. */
  private void start(boolean now, Step io) {
    if (failure != null) {
      return;
    }
    if (now) {
      attempt(io);
    } else {
      background = buffers.inBackground(io);
    }
  }

  private void finishBackground() {
    Future<?> pending = background;
    background = null;
    if (pending != null) {
      attempt(() -> Futures.await(pending));
    }
  }

  private void attempt(Step step) {
    try {
      step.run();
      Faults.deliver();
    } catch (IOException | RuntimeException e) {
      failure = failure == null ? e : failure;
    } catch (InternalError fault) {
      Exception cause = Faults.explain(opened.file().name(), fault);
      failure = failure == null ? cause : failure;
    }
  }
}
