package io.hyperslab.internal.ranks.collective;

import io.hyperslab.pack.Slab;
import java.io.IOException;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;

/** The collective calls that move data unchanged. Each runs inside a begun {@link Exchange}. */
public final class Movements {
  /** Up to this size in all, blocks are gathered and scattered through a tree. */
  private static final long TREE_BYTES = 512 * 1024;

  private Movements() {}

  /** Returns when every rank has entered. */
  public static void barrier(Exchange exchange) throws IOException {
    Topology placement = exchange.placement();
    if (!placement.isOneHost()) {
      placement.treeFromSpeaker().gather(exchange, Exchange.NOTHING, _ -> 0);
    }
    int size = placement.team().size();
    int index = placement.team().index();
    for (int distance = 1; placement.speaks() && distance < size; distance <<= 1) {
      int after = index + distance < size ? index + distance : index + distance - size;
      int before = index >= distance ? index - distance : index - distance + size;
      exchange.signal(placement.speaker(after));
      exchange.receive(placement.speaker(before), Exchange.NOTHING, 0, 0);
    }
    if (!placement.isOneHost()) {
      placement.treeFromSpeaker().broadcast(exchange, Exchange.NOTHING, 0, 0);
    }
  }

  /** Gives the root's data to every rank. */
  public static void broadcast(Exchange exchange, Slab data, int root) throws IOException {
    exchange.placement().treeFrom(root).broadcast(exchange, data, 0, data.sizeBytes());
  }

  /** Collects equal blocks at the root. */
  public static void gather(Exchange exchange, Slab source, Slab target, int root)
      throws IOException {
    long bytes = source.sizeBytes();
    if (bytes > TREE_BYTES / exchange.size()) {
      gather(exchange, source, rank -> target.slice(rank * bytes, bytes), root);
      return;
    }
    Topology placement = exchange.placement();
    Tree tree = placement.treeFrom(root);
    Slab blocks = subtreeBlocks(exchange, tree, source, target);
    exchange.copy(source, 0, blocks, (placement.place() - tree.start()) * bytes, bytes);
    tree.gather(exchange, blocks, place -> (place - tree.start()) * bytes);
  }

  /** Collects blocks whose sizes only the root knows, so that each goes straight there. */
  public static void gather(Exchange exchange, Slab source, IntFunction<Slab> targets, int root)
      throws IOException {
    if (exchange.rank() != root) {
      exchange.send(root, source, 0, source.sizeBytes());
      return;
    }
    for (int rank = 0; rank < exchange.size(); rank++) {
      if (rank != root) {
        Slab target = targets.apply(rank);
        exchange.startReceive(rank, target, 0, target.sizeBytes());
      }
    }
    exchange.copy(source, 0, targets.apply(root), 0, source.sizeBytes());
    exchange.finishAll();
  }

  /** Hands out equal blocks from the root. */
  public static void scatter(Exchange exchange, Slab source, Slab target, int root)
      throws IOException {
    long bytes = target.sizeBytes();
    if (bytes > TREE_BYTES / exchange.size()) {
      scatter(exchange, rank -> source.slice(rank * bytes, bytes), target, root);
      return;
    }
    Topology placement = exchange.placement();
    Tree tree = placement.treeFrom(root);
    Slab blocks = subtreeBlocks(exchange, tree, target, source);
    tree.scatter(exchange, blocks, place -> (place - tree.start()) * bytes);
    exchange.copy(blocks, (placement.place() - tree.start()) * bytes, target, 0, bytes);
  }

  /** Hands out blocks whose sizes only the root knows. */
  public static void scatter(Exchange exchange, IntFunction<Slab> sources, Slab target, int root)
      throws IOException {
    if (exchange.rank() != root) {
      exchange.receive(root, target, 0, target.sizeBytes());
      return;
    }
    for (int rank = 0; rank < exchange.size(); rank++) {
      if (rank != root) {
        Slab source = sources.apply(rank);
        exchange.startSend(rank, source, 0, source.sizeBytes());
      }
    }
    exchange.copy(sources.apply(root), 0, target, 0, target.sizeBytes());
    exchange.finishAll();
  }

  /** Collects equal blocks on every rank. */
  public static void allGather(Exchange exchange, Slab source, Slab target) throws IOException {
    long bytes = source.sizeBytes();
    allGather(exchange, source, exchange.placement().byPlace(target, bytes), at -> at * bytes);
  }

  /** Collects blocks of any sizes on every rank. */
  public static void allGather(Exchange exchange, Slab source, List<Slab> targets)
      throws IOException {
    Topology placement = exchange.placement();
    long[] offsets = new long[exchange.size() + 1];
    for (int place = 0; place < exchange.size(); place++) {
      offsets[place + 1] = offsets[place] + targets.get(placement.rankAt(place)).sizeBytes();
    }
    allGather(exchange, source, placement.byPlace(targets::get), place -> offsets[place]);
  }

  /** Each speaker holds a run of blocks that starts at its own and doubles in every round. */
  private static void allGather(
      Exchange exchange, Slab source, Slab blocks, IntToLongFunction offsets) throws IOException {
    Topology placement = exchange.placement();
    exchange.copy(source, 0, blocks, offsets.applyAsLong(placement.place()), source.sizeBytes());
    placement.treeFromSpeaker().gather(exchange, blocks, offsets);
    Topology.Team team = placement.team();
    int size = team.size();
    IntToLongFunction starts = member -> offsets.applyAsLong(team.start(member));
    for (int held = 1; placement.speaks() && held < size; held <<= 1) {
      int count = Math.min(held, size - held);
      int after = (team.index() + held) % size;
      Slab sent = run(blocks, starts, team.index(), count, size);
      Slab received = run(blocks, starts, after, count, size);
      exchange.startSend(
          placement.speaker((team.index() + size - held) % size), sent, 0, sent.sizeBytes());
      exchange.receive(placement.speaker(after), received, 0, received.sizeBytes());
      exchange.finishAll();
    }
    placement.treeFromSpeaker().broadcast(exchange, blocks, 0, blocks.sizeBytes());
  }

  /**
   * Swaps blocks with the two neighbours on each axis of a grid.
   *
   * @param neighbours the lower and the upper one of each axis in turn; negative at a wall
   */
  public static void withNeighbours(
      Exchange exchange, int[] neighbours, List<Slab> sources, List<Slab> targets)
      throws IOException {
    for (int side = 0; side < neighbours.length; side++) {
      // What goes down comes in from above, also where both neighbours are one rank.
      int opposite = side ^ 1;
      Slab source = sources.get(side);
      Slab target = targets.get(opposite);
      if (neighbours[side] == exchange.rank()) {
        exchange.copy(source, 0, target, 0, source.sizeBytes());
        continue;
      }
      if (neighbours[side] >= 0) {
        exchange.startSend(neighbours[side], source, 0, source.sizeBytes());
      }
      if (neighbours[opposite] >= 0) {
        exchange.startReceive(neighbours[opposite], target, 0, target.sizeBytes());
      }
    }
    exchange.finishAll();
  }

  /** Some members' blocks, going round past the last. */
  private static Slab run(Slab blocks, IntToLongFunction starts, int first, int count, int size) {
    long fromByte = starts.applyAsLong(first);
    Slab head =
        blocks.slice(fromByte, starts.applyAsLong(Math.min(first + count, size)) - fromByte);
    return first + count <= size
        ? head
        : Slab.concat(head, blocks.slice(0, starts.applyAsLong(first + count - size)));
  }

  private static Slab subtreeBlocks(Exchange exchange, Tree tree, Slab own, Slab roots) {
    if (tree.parent() == Tree.NO_PARENT) {
      return exchange.placement().byPlace(roots, own.sizeBytes());
    }
    return tree.children() == 0
        ? own
        : exchange.scratch(0, (tree.end() - tree.start()) * own.sizeBytes());
  }
}
