package io.hyperslab.comm;

import static io.hyperslab.internal.ranks.message.CallSignature.NO_ROOT;
import static java.util.Objects.requireNonNull;

import io.hyperslab.internal.ranks.collective.AllToAll;
import io.hyperslab.internal.ranks.collective.Exchange;
import io.hyperslab.internal.ranks.collective.Movements;
import io.hyperslab.internal.ranks.memory.Usability;
import io.hyperslab.internal.ranks.message.Collective;
import io.hyperslab.internal.ranks.message.RankGroup;
import io.hyperslab.internal.ranks.message.StartedCall;
import io.hyperslab.pack.Slab;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The collective calls of a {@link Communicator} that move data unchanged. */
abstract sealed class MovementCalls extends MessageCalls permits ReductionCalls {
  /** What stands for the arguments where they may differ between ranks. */
  private static final long VARYING = -1;

  private static final long ARRAY = -2;

  final Exchange exchange;

  MovementCalls(RankGroup group) {
    super(group);
    this.exchange = new Exchange(group);
  }

  /** Returns when every rank has called it. Collective. */
  public void barrier() throws IOException {
    barrier(Collective.BARRIER);
  }

  /** Starts a barrier, whose request is complete once every rank has started it. Collective. */
  public Request startBarrier() throws IOException {
    return request(barrier(Collective.START_BARRIER));
  }

  /** Copies the root's data into every other rank's, which is of the same size. Collective. */
  public void broadcast(Slab data, int root) throws IOException {
    broadcast(Collective.BROADCAST, data, root);
  }

  /**
   * Starts {@link #broadcast(Slab, int)}, which borrows its buffers until the request is complete.
   * Collective.
   */
  public Request startBroadcast(Slab data, int root) throws IOException {
    return request(broadcast(Collective.START_BROADCAST, data, root));
  }

  private @Nullable StartedCall broadcast(Collective kind, Slab data, int root) throws IOException {
    group.requireRank(root);
    if (rank() == root) {
      Usability.requireReadable(data);
    } else {
      Usability.requireWritable(data);
    }
    try (var call = exchange.begin(kind, root, data.sizeBytes(), data.sizeBytes())) {
      Movements.broadcast(call, data, root);
      return call.complete();
    }
  }

  /** Returns the root's array, whose length the others need not know. Collective. */
  public byte[] broadcast(byte[] data, int root) throws IOException {
    group.requireRank(root);
    int[] length = {rank() == root ? data.length : 0};
    try (var call = exchange.begin(Collective.BROADCAST, root, ARRAY, length[0])) {
      Movements.broadcast(call, Slab.of(length), root);
      byte[] result = rank() == root ? data : new byte[length[0]];
      Movements.broadcast(call, Slab.of(result), root);
      call.complete();
      return result;
    }
  }

  /**
   * Collects sources of equal size in the root's target, in the order of the ranks. Collective.
   *
   * @param target ignored except on the root
   */
  public void gather(Slab source, Slab target, int root) throws IOException {
    group.requireRank(root);
    Usability.requireReadable(source);
    long bytes = source.sizeBytes();
    if (rank() == root) {
      Usability.requireWritable(target);
      BufferChecks.requireSize("target", target, size(), bytes);
      BufferChecks.requireApartOrOwn(source, target, root * bytes);
    }
    try (var call = exchange.begin(Collective.GATHER, root, bytes, bytes)) {
      Movements.gather(call, source, target, root);
      call.complete();
    }
  }

  /**
   * Collects sources of any sizes at the root. Collective.
   *
   * @param targets one for each rank, as large as its source; ignored except on the root
   */
  public void gather(Slab source, List<Slab> targets, int root) throws IOException {
    group.requireRank(root);
    Usability.requireReadable(source);
    if (rank() == root) {
      BufferChecks.requireBlocks(targets, size(), true);
      BufferChecks.requireSize("root's own target", targets.get(root), 1, source.sizeBytes());
      BufferChecks.requireApartOrOwn(source, targets, root);
    }
    try (var call = exchange.begin(Collective.GATHER, root, VARYING, source.sizeBytes())) {
      Movements.gather(call, source, index -> targets.get(index), root);
      call.complete();
    }
  }

  /**
   * Cuts the root's source into equal blocks and gives one to each rank. Collective.
   *
   * @param source ignored except on the root
   */
  public void scatter(Slab source, Slab target, int root) throws IOException {
    group.requireRank(root);
    Usability.requireWritable(target);
    long bytes = target.sizeBytes();
    if (rank() == root) {
      Usability.requireReadable(source);
      BufferChecks.requireSize("source", source, size(), bytes);
      BufferChecks.requireApartOrOwn(target, source, root * bytes);
    }
    try (var call = exchange.begin(Collective.SCATTER, root, bytes, bytes)) {
      Movements.scatter(call, source, target, root);
      call.complete();
    }
  }

  /**
   * Gives each rank a block of any size from the root. Collective.
   *
   * @param sources one for each rank, as large as its target; ignored except on the root
   */
  public void scatter(List<Slab> sources, Slab target, int root) throws IOException {
    group.requireRank(root);
    Usability.requireWritable(target);
    if (rank() == root) {
      BufferChecks.requireBlocks(sources, size(), false);
      BufferChecks.requireSize("root's own source", sources.get(root), 1, target.sizeBytes());
      BufferChecks.requireApartOrOwn(target, sources, root);
    }
    try (var call = exchange.begin(Collective.SCATTER, root, VARYING, target.sizeBytes())) {
      Movements.scatter(call, index -> sources.get(index), target, root);
      call.complete();
    }
  }

  /**
   * Collects sources of equal size in every rank's target, in the order of the ranks. The source
   * may be this rank's own block of the target, or the whole target, which stands for that block.
   * Collective.
   */
  public void allGather(Slab source, Slab target) throws IOException {
    allGather(Collective.ALL_GATHER, source, target);
  }

  /**
   * Starts {@link #allGather(Slab, Slab)}, which borrows its buffers until the request is complete.
   * Collective.
   */
  public Request startAllGather(Slab source, Slab target) throws IOException {
    return request(allGather(Collective.START_ALL_GATHER, source, target));
  }

  private @Nullable StartedCall allGather(Collective kind, Slab source, Slab target)
      throws IOException {
    Usability.requireReadable(source);
    Usability.requireWritable(target);
    boolean isWhole = source.sizeBytes() % size() == 0 && source.coincidesWith(target);
    long bytes = isWhole ? source.sizeBytes() / size() : source.sizeBytes();
    Slab own = isWhole ? target.slice(rank() * bytes, bytes) : source;
    BufferChecks.requireSize("target", target, size(), bytes);
    BufferChecks.requireApartOrOwn(own, target, rank() * bytes);
    try (var call = exchange.begin(kind, NO_ROOT, bytes, bytes)) {
      Movements.allGather(call, own, target);
      return call.complete();
    }
  }

  /**
   * Collects sources of any sizes on every rank. Collective.
   *
   * @param targets one for each rank, as large as its source
   */
  public void allGather(Slab source, List<Slab> targets) throws IOException {
    allGather(Collective.ALL_GATHER, source, targets);
  }

  /**
   * Starts {@link #allGather(Slab, List)}, which borrows its buffers until the request is complete.
   * Collective.
   */
  public Request startAllGather(Slab source, List<Slab> targets) throws IOException {
    return request(allGather(Collective.START_ALL_GATHER, source, targets));
  }

  private @Nullable StartedCall allGather(Collective kind, Slab source, List<Slab> targets)
      throws IOException {
    Usability.requireReadable(source);
    BufferChecks.requireBlocks(targets, size(), true);
    BufferChecks.requireSize("rank's own target", targets.get(rank()), 1, source.sizeBytes());
    BufferChecks.requireApartOrOwn(source, targets, rank());
    long sizes = BufferChecks.hashOfSizes(targets);
    try (var call = exchange.begin(kind, NO_ROOT, sizes, source.sizeBytes())) {
      Movements.allGather(call, source, targets);
      return call.complete();
    }
  }

  /** Returns copies of every rank's array, whose lengths need not be known. Collective. */
  public List<byte[]> allGather(byte[] data) throws IOException {
    int[] lengths = new int[size()];
    Slab length = Slab.of(new int[] {data.length});
    try (var call = exchange.begin(Collective.ALL_GATHER, NO_ROOT, ARRAY, data.length)) {
      Movements.allGather(call, length, Slab.of(lengths));
      List<byte[]> all = Arrays.stream(lengths).mapToObj(byte[]::new).toList();
      Movements.allGather(call, Slab.of(data), all.stream().map(Slab::of).toList());
      call.complete();
      return all;
    }
  }

  /**
   * Cuts the source into equal blocks and sends block i to rank i, whose own block for this rank
   * becomes block i of the target. Both buffers may be the same bytes. Collective.
   */
  public void allToAll(Slab source, Slab target) throws IOException {
    allToAll(Collective.ALL_TO_ALL, source, target);
  }

  /**
   * Starts {@link #allToAll(Slab, Slab)}, which borrows its buffers until the request is complete.
   * Collective.
   */
  public Request startAllToAll(Slab source, Slab target) throws IOException {
    return request(allToAll(Collective.START_ALL_TO_ALL, source, target));
  }

  private @Nullable StartedCall allToAll(Collective kind, Slab source, Slab target)
      throws IOException {
    Usability.requireReadable(source);
    Usability.requireWritable(target);
    long bytes = source.sizeBytes();
    if (bytes % size() != 0) {
      throw new IllegalArgumentException(
          "a source of %d bytes cannot be cut into %d equal blocks".formatted(bytes, size()));
    }
    BufferChecks.requireSize("target", target, 1, bytes);
    boolean inPlace = BufferChecks.isInPlace(source, target);
    try (var call = exchange.begin(kind, NO_ROOT, bytes, bytes)) {
      AllToAll.run(call, inPlace ? call.copyOf(source) : source, target);
      return call.complete();
    }
  }

  /**
   * Sends source i to rank i and receives target i from it, each of its own size and datatype. A
   * target must be as large as what is sent to it. Source i may be target i. Collective.
   */
  public void allToAll(List<Slab> sources, List<Slab> targets) throws IOException {
    allToAll(Collective.ALL_TO_ALL, sources, targets);
  }

  /**
   * Starts {@link #allToAll(List, List)}, which borrows its buffers until the request is complete.
   * Collective.
   */
  public Request startAllToAll(List<Slab> sources, List<Slab> targets) throws IOException {
    return request(allToAll(Collective.START_ALL_TO_ALL, sources, targets));
  }

  private @Nullable StartedCall allToAll(Collective kind, List<Slab> sources, List<Slab> targets)
      throws IOException {
    long bytes = BufferChecks.requireBlocks(sources, size(), false);
    BufferChecks.requireBlocks(targets, size(), true);
    BufferChecks.requireSize(
        "rank's own target", targets.get(rank()), 1, sources.get(rank()).sizeBytes());
    List<Slab> replaced = new ArrayList<>();
    List<Slab> others = new ArrayList<>();
    long[] copyBytes = new long[size() + 1];
    for (int rank = 0; rank < size(); rank++) {
      Slab source = sources.get(rank);
      boolean isTarget = source.coincidesWith(targets.get(rank));
      (isTarget ? replaced : others).add(source);
      copyBytes[rank + 1] = copyBytes[rank] + (isTarget ? source.sizeBytes() : 0);
    }
    BufferChecks.requireApart(
        BufferChecks.joined(others), BufferChecks.joined(targets), "source i may only be target i");
    try (var call = exchange.begin(kind, NO_ROOT, VARYING, bytes)) {
      Slab copy = call.copyOf(BufferChecks.joined(replaced));
      IntFunction<Slab> stable =
          rank ->
              copyBytes[rank + 1] == copyBytes[rank]
                  ? sources.get(rank)
                  : copy.slice(copyBytes[rank], copyBytes[rank + 1] - copyBytes[rank]);
      AllToAll.run(call, stable, targets::get);
      return call.complete();
    }
  }

  Request request(@Nullable StartedCall started) {
    return new Request(group, requireNonNull(started));
  }

  @Nullable StartedCall barrier(Collective kind) throws IOException {
    try (var call = exchange.begin(kind, NO_ROOT, 0, 0)) {
      Movements.barrier(call);
      return call.complete();
    }
  }
}
