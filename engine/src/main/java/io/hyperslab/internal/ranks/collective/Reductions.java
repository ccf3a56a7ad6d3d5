package io.hyperslab.internal.ranks.collective;

import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Slab;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reduce and all-reduce, inside a begun {@link Exchange}. Data goes a piece at a time, so that it
 * stays in cache and scratch memory is bounded. The order of operands follows from the placement
 * alone, never from timing.
 */
public final class Reductions {
  private static final long PIECE_BYTES = 512 * 1024;
  private static final long NETWORK_PIECE_BYTES = 2 << 20;

  /** Up to this size every rank combines everything, which halves the number of rounds. */
  private static final long SMALL_BYTES = 16 * 1024;

  private final Exchange exchange;
  private final Combiner combiner = new Combiner();
  private boolean commutative;

  /** Serves one communicator. */
  public Reductions(Exchange exchange) {
    this.exchange = exchange;
  }

  /** Chooses the operator and the primitive for the current call. */
  public Reductions use(Reduction operator, @Nullable Primitive element) {
    combiner.use(operator, element);
    commutative = operator.isCommutative();
    return this;
  }

  /** Leaves the result in the root's target. */
  public void reduce(Slab source, Slab target, int root) throws IOException {
    Tree tree = placement().treeFrom(root);
    long pieceBytes = pieceBytes(source.sizeBytes());
    boolean isRoot = exchange.rank() == root;
    Slab partial = isRoot || tree.children() == 0 ? target : exchange.scratch(1, pieceBytes);
    long fromByte = 0;
    do {
      long bytes = Math.min(pieceBytes, source.sizeBytes() - fromByte);
      if (isRoot && tree.children() == 0) {
        exchange.copy(source, fromByte, target, fromByte, bytes);
      }
      fanIn(tree, source, fromByte, partial, isRoot ? fromByte : 0, bytes);
      fromByte += bytes;
    } while (fromByte < source.sizeBytes());
  }

  /** Leaves the same result in every rank's target. */
  public void allReduce(Slab source, Slab target) throws IOException {
    if (exchange.size() == 1) {
      exchange.copy(source, 0, target, 0, source.sizeBytes());
      return;
    }
    Topology placement = placement();
    long pieceBytes = pieceBytes(source.sizeBytes());
    long fromByte = 0;
    do {
      long bytes = Math.min(pieceBytes, source.sizeBytes() - fromByte);
      if (placement.isOneHost()) {
        amongTeam(placement, source, target, fromByte, bytes);
      } else {
        Tree tree = placement.treeFromSpeaker();
        fanIn(tree, source, fromByte, target, fromByte, bytes);
        if (placement.speaks()) {
          amongTeam(placement, tree.children() > 0 ? target : source, target, fromByte, bytes);
        }
        tree.broadcast(exchange, target, fromByte, bytes);
      }
      fromByte += bytes;
    } while (fromByte < source.sizeBytes());
  }

  /** Leaves the result over the ranks before this one, and this one too if inclusive. */
  public void scan(Slab source, Slab target, boolean inclusive) throws IOException {
    new Scan(exchange, combiner).run(source, target, inclusive);
  }

  /** Leaves each rank the result of its own block. */
  public void reduceScatter(List<Slab> sources, Slab target) throws IOException {
    long beforeBytes = sources.stream().limit(exchange.rank()).mapToLong(Slab::sizeBytes).sum();
    long totalBytes = sources.stream().mapToLong(Slab::sizeBytes).sum();
    if (totalBytes <= 4 * SMALL_BYTES) {
      Slab all = exchange.scratch(2, totalBytes);
      allReduce(Slab.concat(sources.toArray(Slab[]::new)), all);
      exchange.copy(all, beforeBytes, target, 0, target.sizeBytes());
    } else if (placement().team().size() < exchange.size()) {
      // Each host combines its ranks' blocks before they cross the network.
      for (int rank = 0; rank < exchange.size(); rank++) {
        reduce(sources.get(rank), target, rank);
      }
    } else {
      new ReduceScatter(exchange, combiner, pieceBytes(totalBytes)).run(sources, target);
    }
  }

  private Topology placement() {
    return commutative ? exchange.placement() : exchange.inRankOrder();
  }

  private long pieceBytes(long totalBytes) {
    long limitBytes = exchange.placement().isOneHost() ? PIECE_BYTES : NETWORK_PIECE_BYTES;
    return totalBytes <= limitBytes
        ? totalBytes
        : Math.max(1, limitBytes / combiner.itemBytes()) * combiner.itemBytes();
  }

  /** Combines the subtree into the partial result, which a leaf does not touch, and sends it up. */
  private void fanIn(Tree tree, Slab source, long fromByte, Slab partial, long atByte, long bytes)
      throws IOException {
    Slab own = source;
    long ownByte = fromByte;
    for (int i = tree.children() - 1; i >= 0; i--) {
      Slab theirs = exchange.scratch(0, bytes);
      exchange.receive(tree.child(i), theirs, 0, bytes);
      combine(
          tree.childStart(i) > placement().place(), own, ownByte, theirs, partial, atByte, bytes);
      own = partial;
      ownByte = atByte;
    }
    if (tree.parent() != Tree.NO_PARENT) {
      exchange.send(tree.parent(), own, ownByte, bytes);
    }
  }

  /** The first members pair off until a power of two are left, and those form a hypercube. */
  private void amongTeam(Topology placement, Slab source, Slab target, long fromByte, long bytes)
      throws IOException {
    int index = placement.team().index();
    int corners = Integer.highestOneBit(placement.team().size());
    int pairs = placement.team().size() - corners;
    boolean paired = index < 2 * pairs;
    if (paired && index % 2 == 1) {
      exchange.send(placement.speaker(index - 1), source, fromByte, bytes);
      exchange.receive(placement.speaker(index - 1), target, fromByte, bytes);
      return;
    }
    if (paired) {
      Slab theirs = exchange.scratch(0, bytes);
      exchange.receive(placement.speaker(index + 1), theirs, 0, bytes);
      combine(true, source, fromByte, theirs, target, fromByte, bytes);
    }
    acrossCube(placement, 1, paired ? target : source, target, fromByte, bytes);
    if (paired) {
      exchange.send(placement.speaker(index + 1), target, fromByte, bytes);
    }
  }

  /** Combines along one axis of the cube and those after it. Large data is shared out in halves. */
  private void acrossCube(
      Topology placement, int axis, Slab source, Slab target, long fromByte, long bytes)
      throws IOException {
    int index = placement.team().index();
    int corners = Integer.highestOneBit(placement.team().size());
    int pairs = placement.team().size() - corners;
    int corner = index < 2 * pairs ? index / 2 : index - pairs;
    int other = corner ^ axis;
    int peer = placement.speaker(other < pairs ? 2 * other : other + pairs);
    boolean first = corner < other;
    long keptByte = fromByte;
    long keptBytes = bytes;
    long givenByte = fromByte;
    long givenBytes = bytes;
    if (bytes > SMALL_BYTES) {
      long halfBytes = bytes / combiner.itemBytes() / 2 * combiner.itemBytes();
      keptBytes = first ? halfBytes : bytes - halfBytes;
      givenBytes = bytes - keptBytes;
      keptByte += first ? 0 : halfBytes;
      givenByte += first ? halfBytes : 0;
    }
    exchange.startSend(peer, source, givenByte, givenBytes);
    // A large share lands where its result goes, which keeps a third buffer out of the cache.
    Slab theirs =
        bytes > SMALL_BYTES && areSeparateRuns(source, target)
            ? target.slice(keptByte, keptBytes)
            : exchange.scratch(0, keptBytes);
    exchange.receive(peer, theirs, 0, keptBytes);
    exchange.finishAll();
    combine(first, source, keptByte, theirs, target, keptByte, keptBytes);
    if (2 * axis < corners) {
      acrossCube(placement, 2 * axis, target, target, keptByte, keptBytes);
    }
    if (bytes > SMALL_BYTES) {
      exchange.startSend(peer, target, keptByte, keptBytes);
      exchange.receive(peer, target, givenByte, givenBytes);
      exchange.finishAll();
    }
  }

  private static boolean areSeparateRuns(Slab source, Slab target) {
    return DirectSums.runOf(source) != null
        && DirectSums.runOf(target) != null
        && !source.overlaps(target);
  }

  private void combine(
      boolean ownFirst, Slab own, long ownByte, Slab theirs, Slab result, long atByte, long bytes) {
    exchange.combine(
        combiner,
        ownFirst ? own : theirs,
        ownFirst ? ownByte : 0,
        ownFirst ? theirs : own,
        ownFirst ? 0 : ownByte,
        result,
        atByte,
        bytes);
  }
}
