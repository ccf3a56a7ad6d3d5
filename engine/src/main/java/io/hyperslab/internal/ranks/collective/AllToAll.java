package io.hyperslab.internal.ranks.collective;

import io.hyperslab.pack.Datatype;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Slab;
import java.io.IOException;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Every rank gives a block to every rank, inside a begun {@link Exchange}. */
public final class AllToAll {
  private static final int PEERS_AT_ONCE = 16;
  private static final int FEW_RANKS = 8;
  private static final long SMALL_BLOCK_BYTES = 256;
  private static final long RELAYED_BYTES = 4 << 20;

  private AllToAll() {}

  /** Exchanges equal blocks. Small ones are relayed in bundles, to save messages. */
  public static void run(Exchange exchange, Slab source, Slab target) throws IOException {
    Topology placement = exchange.placement();
    int size = exchange.size();
    long bytes = source.sizeBytes() / size;
    if (bytes <= SMALL_BLOCK_BYTES
        && placement.team().size() < size
        && fitsLeaders(placement, bytes)) {
      throughLeaders(exchange, source, target, bytes);
    } else if (bytes <= SMALL_BLOCK_BYTES && size > FEW_RANKS) {
      byDoubling(exchange, source, target, bytes);
    } else {
      run(
          exchange,
          rank -> source.slice(rank * bytes, bytes),
          rank -> target.slice(rank * bytes, bytes));
    }
  }

  /** Exchanges blocks of any sizes, each straight to its rank. */
  public static void run(Exchange exchange, IntFunction<Slab> sources, IntFunction<Slab> targets)
      throws IOException {
    direct(exchange, exchange.size(), exchange.rank(), rank -> rank, sources, targets);
  }

  private static void direct(
      Exchange exchange,
      int size,
      int index,
      IntUnaryOperator rankOf,
      IntFunction<Slab> sources,
      IntFunction<Slab> targets)
      throws IOException {
    for (int distance = 1; distance < size; distance++) {
      int after = (index + distance) % size;
      int before = (index + size - distance) % size;
      Slab source = sources.apply(after);
      Slab target = targets.apply(before);
      exchange.startSend(rankOf.applyAsInt(after), source, 0, source.sizeBytes());
      exchange.startReceive(rankOf.applyAsInt(before), target, 0, target.sizeBytes());
      if (distance % PEERS_AT_ONCE == 0) {
        exchange.finishAll();
      }
    }
    Slab own = sources.apply(index);
    exchange.copy(own, 0, targets.apply(index), 0, own.sizeBytes());
    exchange.finishAll();
  }

  /** Bruck's algorithm: a block that has to go d ranks on makes one hop for each bit of d. */
  private static void byDoubling(Exchange exchange, Slab source, Slab target, long bytes)
      throws IOException {
    int size = exchange.size();
    int rank = exchange.rank();
    Slab byDistance = exchange.scratch(0, size * bytes);
    Slab sent = exchange.scratch(1, size * bytes);
    Slab received = exchange.scratch(2, size * bytes);
    exchange.copy(source, rank * bytes, byDistance, 0, (size - rank) * bytes);
    exchange.copy(source, 0, byDistance, (size - rank) * bytes, rank * bytes);
    for (int hop = 1; hop < size; hop <<= 1) {
      long bundleBytes = 0;
      for (int first = hop; first < size; first += 2 * hop) {
        long runBytes = Math.min(hop, size - first) * bytes;
        exchange.copy(byDistance, first * bytes, sent, bundleBytes, runBytes);
        bundleBytes += runBytes;
      }
      exchange.startSend((rank + hop) % size, sent, 0, bundleBytes);
      exchange.receive((rank + size - hop) % size, received, 0, bundleBytes);
      exchange.finishAll();
      for (int first = hop, run = 0; first < size; first += 2 * hop, run += hop) {
        long runBytes = Math.min(hop, size - first) * bytes;
        exchange.copy(received, run * bytes, byDistance, first * bytes, runBytes);
      }
    }
    for (int distance = 0; distance < size; distance++) {
      int sender = (rank + size - distance) % size;
      exchange.copy(byDistance, distance * bytes, target, sender * bytes, bytes);
    }
  }

  private static boolean fitsLeaders(Topology placement, long bytes) {
    Topology.Team team = placement.team();
    return IntStream.range(0, team.size())
        .allMatch(host ->
            (team.start(host + 1) - team.start(host)) * bytes * placement.size() <= RELAYED_BYTES);
  }

  /** Each leader collects its host's rows of blocks and sends one bundle to each other leader. */
  private static void throughLeaders(Exchange exchange, Slab source, Slab target, long bytes)
      throws IOException {
    Topology placement = exchange.placement();
    Topology.Team team = placement.team();
    Tree tree = placement.treeFromSpeaker();
    long rowBytes = source.sizeBytes();
    int rows = tree.end() - tree.start();
    IntToLongFunction offsets = place -> (place - tree.start()) * rowBytes;
    Slab sent = exchange.scratch(0, rows * rowBytes);
    Slab received = exchange.scratch(1, rows * rowBytes);
    exchange.copy(placement.byPlace(source, bytes), 0, sent, 0, rowBytes);
    tree.gather(exchange, sent, offsets);
    if (placement.speaks()) {
      // The blocks go out by sender, then receiver, so they arrive down the columns.
      direct(
          exchange,
          team.size(),
          team.index(),
          placement::speaker,
          host -> {
            long width = (team.start(host + 1) - team.start(host)) * bytes;
            return over(
                sent,
                team.start(host) * bytes,
                Datatype.hvector(rows, width, rowBytes, Primitive.BYTE));
          },
          host -> {
            Datatype column = Datatype.hvector(rows, bytes, rowBytes, Primitive.BYTE);
            int senders = team.start(host + 1) - team.start(host);
            return over(
                received, team.start(host) * bytes, Datatype.hvector(senders, 1, bytes, column));
          });
    }
    tree.scatter(exchange, received, offsets);
    exchange.copy(received, 0, placement.byPlace(target, bytes), 0, rowBytes);
  }

  private static Slab over(Slab scratch, long offsetBytes, Datatype type) {
    return type.over(scratch.contiguous().orElseThrow(), offsetBytes, 1);
  }
}
