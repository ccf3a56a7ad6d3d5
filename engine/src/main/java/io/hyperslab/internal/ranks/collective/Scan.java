package io.hyperslab.internal.ranks.collective;

import io.hyperslab.pack.Slab;
import java.io.IOException;

/** Running results: totals go up a tree, and what lies before each subtree comes down it. */
record Scan(Exchange exchange, Combiner combiner) {
  private static final long PIECE_BYTES = 128 * 1024;

  void run(Slab source, Slab target, boolean inclusive) throws IOException {
    Tree tree = exchange.inRankOrder().treeFrom(0);
    long pieceBytes = Math.max(1, PIECE_BYTES / combiner.itemBytes()) * combiner.itemBytes();
    long fromByte = 0;
    do {
      long bytes = Math.min(pieceBytes, source.sizeBytes() - fromByte);
      Slab before = before(tree, source, fromByte, bytes);
      if (tree.parent() == Tree.NO_PARENT) {
        exchange.copy(source, fromByte, target, fromByte, inclusive ? bytes : 0);
      } else if (inclusive) {
        exchange.combine(combiner, before, 0, source, fromByte, target, fromByte, bytes);
      } else {
        exchange.copy(before, 0, target, fromByte, bytes);
      }
      fromByte += bytes;
    } while (fromByte < source.sizeBytes());
  }

  /** Does the subtree's work, and returns the result over the ranks before this one, if any. */
  private Slab before(Tree tree, Slab source, long fromByte, long bytes) throws IOException {
    // Slot i holds the result from this rank up to child i - 1, and slot 0 the whole subtree's.
    Slab slots = exchange.scratch(1, (tree.children() + 1) * bytes);
    Slab received = exchange.scratch(0, bytes);
    exchange.copy(source, fromByte, slots, tree.children() * bytes, bytes);
    for (int i = tree.children() - 1; i >= 0; i--) {
      exchange.receive(tree.child(i), received, 0, bytes);
      exchange.combine(combiner, slots, (i + 1) * bytes, received, 0, slots, i * bytes, bytes);
    }
    if (tree.parent() != Tree.NO_PARENT) {
      exchange.send(tree.parent(), slots, 0, bytes);
      exchange.receive(tree.parent(), received, 0, bytes);
    }
    for (int i = 0; i < tree.children(); i++) {
      if (tree.parent() != Tree.NO_PARENT) {
        exchange.combine(
            combiner, received, 0, slots, (i + 1) * bytes, slots, (i + 1) * bytes, bytes);
      }
      exchange.startSend(tree.child(i), slots, (i + 1) * bytes, bytes);
    }
    exchange.finishAll();
    return received;
  }
}
