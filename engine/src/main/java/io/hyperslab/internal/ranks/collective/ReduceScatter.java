package io.hyperslab.internal.ranks.collective;

import io.hyperslab.pack.Slab;
import java.io.IOException;
import java.util.List;

/**
 * Sends each large block straight to the rank that combines it. A rank hears from the one before it
 * down to rank 0, then from the last down to the one after it, and joins the two results.
 */
record ReduceScatter(Exchange exchange, Combiner combiner, long pieceBytes) {
  void run(List<Slab> sources, Slab target) throws IOException {
    long longestBytes = sources.stream().mapToLong(Slab::sizeBytes).max().orElse(0);
    for (long fromByte = 0; fromByte < longestBytes; fromByte += pieceBytes) {
      runPiece(sources, target, fromByte);
    }
  }

  private void runPiece(List<Slab> sources, Slab target, long fromByte) throws IOException {
    int rank = exchange.rank();
    int size = exchange.size();
    Slab result = piece(target, fromByte);
    long bytes = result.sizeBytes();
    Slab theirs = exchange.scratch(0, bytes);
    Slab after = exchange.scratch(1, bytes);
    exchange.copy(piece(sources.get(rank), fromByte), 0, result, 0, bytes);
    for (int distance = 1; distance < size; distance++) {
      int sender = (rank + size - distance) % size;
      Slab sent = piece(sources.get((rank + distance) % size), fromByte);
      exchange.startSend((rank + distance) % size, sent, 0, sent.sizeBytes());
      exchange.receive(sender, sender == size - 1 ? after : theirs, 0, bytes);
      if (sender != size - 1) {
        Slab partial = sender < rank ? result : after;
        exchange.combine(combiner, theirs, 0, partial, 0, partial, 0, bytes);
      }
      exchange.finishAll();
    }
    if (rank < size - 1) {
      exchange.combine(combiner, result, 0, after, 0, result, 0, bytes);
    }
  }

  private Slab piece(Slab block, long fromByte) {
    long startByte = Math.min(fromByte, block.sizeBytes());
    return block.slice(startByte, Math.min(pieceBytes, block.sizeBytes() - startByte));
  }
}
