package io.hyperslab.internal.ranks.collective;

import io.hyperslab.pack.Slab;
import java.io.IOException;
import java.util.function.IntToLongFunction;

/**
 * This rank's part of a tree over a range of places. The range is halved again and again, and the
 * rank that holds it hands the other half to that half's first rank. So every subtree is a range,
 * each host is entered once, and the halves do not depend on the root.
 */
final class Tree {
  static final int NO_PARENT = -1;

  private static final int MAX_DEPTH = 2 * Integer.SIZE;

  private final Topology placement;
  private final int[] childStarts = new int[MAX_DEPTH];
  private final int[] childEnds = new int[MAX_DEPTH];
  private int children;
  private int parent;
  private int start;
  private int end;

  Tree(Topology placement) {
    this.placement = placement;
  }

  Tree span(int firstPlace, int endPlace, int rootPlace) {
    int place = placement.place();
    children = 0;
    parent = NO_PARENT;
    start = firstPlace;
    end = endPlace;
    for (int low = firstPlace, high = endPlace, holder = rootPlace; high - low > 1; ) {
      int middle = placement.middle(low, high);
      if (holder == place) {
        childStarts[children] = place < middle ? middle : low;
        childEnds[children++] = place < middle ? high : middle;
      }
      low = place < middle ? low : middle;
      high = place < middle ? middle : high;
      if (holder < low || holder >= high) {
        parent = low == place ? placement.rankAt(holder) : parent;
        holder = low;
        start = low;
        end = high;
      }
    }
    return this;
  }

  /** The parent's rank, or {@link #NO_PARENT}. */
  int parent() {
    return parent;
  }

  /** The first place of this rank's subtree. */
  int start() {
    return start;
  }

  int end() {
    return end;
  }

  /** The number of children; the first has the largest subtree. */
  int children() {
    return children;
  }

  /** A child's rank. */
  int child(int index) {
    return placement.rankAt(childStarts[index]);
  }

  int childStart(int index) {
    return childStarts[index];
  }

  /** Gives the root's bytes to every rank. */
  void broadcast(Exchange exchange, Slab data, long fromByte, long bytes) throws IOException {
    if (parent != NO_PARENT) {
      exchange.receive(parent, data, fromByte, bytes);
    }
    if (children == 1) {
      exchange.send(child(0), data, fromByte, bytes);
      return;
    }
    for (int i = 0; i < children; i++) {
      exchange.startSend(child(i), data, fromByte, bytes);
    }
    exchange.finishAll();
  }

  /**
   * Completes the subtree's blocks, of which the buffer holds this rank's, and passes them up.
   *
   * @param offsets where the block of each place lies in the buffer
   */
  void gather(Exchange exchange, Slab blocks, IntToLongFunction offsets) throws IOException {
    for (int i = 0; i < children; i++) {
      long fromByte = offsets.applyAsLong(childStarts[i]);
      exchange.startReceive(
          child(i), blocks, fromByte, offsets.applyAsLong(childEnds[i]) - fromByte);
    }
    exchange.finishAll();
    if (parent != NO_PARENT) {
      long fromByte = offsets.applyAsLong(start);
      exchange.send(parent, blocks, fromByte, offsets.applyAsLong(end) - fromByte);
    }
  }

  /** The reverse of {@link #gather}. */
  void scatter(Exchange exchange, Slab blocks, IntToLongFunction offsets) throws IOException {
    if (parent != NO_PARENT) {
      long fromByte = offsets.applyAsLong(start);
      exchange.receive(parent, blocks, fromByte, offsets.applyAsLong(end) - fromByte);
    }
    for (int i = 0; i < children; i++) {
      long fromByte = offsets.applyAsLong(childStarts[i]);
      exchange.startSend(child(i), blocks, fromByte, offsets.applyAsLong(childEnds[i]) - fromByte);
    }
    exchange.finishAll();
  }
}
