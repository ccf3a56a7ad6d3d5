package io.hyperslab.file;

import io.hyperslab.comm.Communicator;
import io.hyperslab.internal.ranks.memory.Confinement;
import io.hyperslab.internal.ranks.vote.Agreement;
import io.hyperslab.internal.ranks.vote.Agreement.Task;
import io.hyperslab.internal.storage.Lane;
import io.hyperslab.internal.storage.Storage;
import io.hyperslab.internal.storage.Transfer;
import io.hyperslab.pack.Slab;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Takes reads and writes of every kind to their place in the view, and then to the storage. */
final class Calls implements AutoCloseable {
  private final Communicator ranks;
  private final Path path;
  private final Storage storage;
  private final SharedState shared;
  private final boolean writable;

  // Two lanes, so that an independent call never queues behind one that waits for other ranks.
  private final Lane independents = new Lane();
  private final Lane collectives = new Lane();

  private volatile View view = View.BYTES;
  private volatile boolean atomic;
  private long pointer;

  Calls(Communicator ranks, Path path, Storage storage, SharedState shared, boolean writable) {
    this.ranks = ranks;
    this.path = path;
    this.storage = storage;
    this.shared = shared;
    this.writable = writable;
  }

  View view() {
    return view;
  }

  synchronized void setView(View replacement) {
    view = replacement;
    pointer = 0;
  }

  boolean isAtomic() {
    return atomic;
  }

  void setAtomic(boolean on) {
    atomic = on;
  }

  synchronized long pointer() {
    return pointer;
  }

  synchronized void seek(long element) {
    pointer = element;
  }

  long independent(boolean writing, Position position, Slab memory) throws IOException {
    Call call = placeAlone(writing, position, memory);
    try {
      return transfer(call);
    } catch (IOException | RuntimeException e) {
      stepBack(position, call);
      throw e;
    }
  }

  FileRequest startIndependent(boolean writing, Position position, Slab memory) throws IOException {
    Call call = placeAlone(writing, position, memory);
    Task<Long> transfer = () -> transfer(call);
    return new FileRequest(
        Confinement.isConfined(memory)
            ? independents.runNow(transfer)
            : independents.start(transfer, null));
  }

  long collective(boolean writing, Position position, Slab memory) throws IOException {
    collectives.awaitIdle();
    Call call;
    try {
      call = place(writing, position, memory);
    } catch (RuntimeException misuse) {
      return transferAll(writing, position, refusal(misuse));
    }
    try {
      return transferAll(writing, position, () -> call);
    } catch (IOException | RuntimeException e) {
      stepBack(position, call);
      throw e;
    }
  }

  /** Lets a failed call be repeated at the same place, unless another has followed it. */
  private synchronized void stepBack(Position position, Call failed) {
    if (position.equals(Position.OWN) && pointer == failed.first() + failed.count()) {
      pointer = failed.first();
    }
  }

  FileRequest startCollective(boolean writing, Position position, Slab memory) {
    try {
      Call call = place(writing, position, memory);
      ConfinedCopy staging = Confinement.isConfined(memory) ? new ConfinedCopy(call) : null;
      Call movable = staging == null ? call : staging.call();
      return new FileRequest(
          collectives.start(() -> transferAll(writing, position, () -> movable), staging));
    } catch (RuntimeException misuse) {
      return new FileRequest(
          collectives.start(() -> transferAll(writing, position, refusal(misuse)), null));
    }
  }

  /** Throws inside the collective call, since the other ranks would otherwise wait for this one. */
  private static Task<Call> refusal(RuntimeException misuse) {
    return () -> {
      throw misuse;
    };
  }

  /** Checks a call and places it, unless its place depends on other ranks. */
  private Call place(boolean writing, Position position, Slab memory) {
    if (writing && !writable) {
      throw new IllegalStateException(path + " is open for reading only");
    }
    Call call = Call.of(writing, view, memory);
    if (position.equals(Position.OWN)) {
      synchronized (this) {
        Call placed = call.at(pointer);
        pointer += call.count();
        return placed;
      }
    }
    return position.equals(Position.SHARED) ? call : call.at(position.element());
  }

  private Call placeAlone(boolean writing, Position position, Slab memory) throws IOException {
    Call call = place(writing, position, memory);
    return position.equals(Position.SHARED) ? call.at(shared.advance(call.count())) : call;
  }

  private long transfer(Call call) throws IOException {
    return atomic ? shared.alone(() -> transferUnlocked(call)) : transferUnlocked(call);
  }

  private long transferUnlocked(Call call) throws IOException {
    List<Transfer> plan = call.plan(storage);
    if (call.writing()) {
      storage.write(plan);
    } else {
      storage.read(plan);
    }
    return call.countOf(plan);
  }

  private long transferAll(boolean writing, Position position, Task<Call> placing)
      throws IOException {
    String name = writing ? "writeAll" : "readAll";
    Task<Call> placed = position.equals(Position.SHARED) ? inRankOrder(name, placing) : placing;
    if (atomic) {
      return Agreement.compute(ranks, name + " in atomic mode", () -> transfer(placed.call()));
    }
    Planned planned = Agreement.compute(ranks, name, () -> Planned.of(placed.call(), storage));
    if (writing) {
      storage.writeAll(planned.plan());
    } else {
      storage.readAll(planned.plan());
    }
    return planned.call().countOf(planned.plan());
  }

  private Task<Call> inRankOrder(String name, Task<Call> checking) throws IOException {
    Call call = Agreement.compute(ranks, name + " in rank order", checking);
    long first = shared.advanceInRankOrder(call.count());
    return () -> call.at(first);
  }

  private record Planned(Call call, List<Transfer> plan) {
    static Planned of(Call call, Storage storage) throws IOException {
      return new Planned(call, call.plan(storage));
    }
  }

  /**
   * Ends all requests, and then runs a step on every rank. Collective. It fails on every rank if a
   * request failed and nobody awaited it.
   */
  void quiesce(String name, Agreement.Step step) throws IOException {
    collectives.awaitIdle();
    Agreement.all(
        ranks,
        name,
        () -> {
          try {
            independents.settle();
          } finally {
            collectives.settle();
          }
          step.run();
        });
  }

  @Override
  public void close() {
    independents.close();
    collectives.close();
  }
}
