package io.hyperslab.internal.ranks.onesided;

import io.hyperslab.internal.ranks.collective.AllToAll;
import io.hyperslab.internal.ranks.collective.Exchange;
import io.hyperslab.internal.ranks.collective.Movements;
import io.hyperslab.internal.ranks.memory.Address;
import io.hyperslab.internal.ranks.memory.PeerMemory;
import io.hyperslab.internal.ranks.message.CallSignature;
import io.hyperslab.internal.ranks.message.Caller;
import io.hyperslab.internal.ranks.message.Collective;
import io.hyperslab.internal.ranks.message.Endpoint;
import io.hyperslab.internal.ranks.message.RankGroup;
import io.hyperslab.pack.Slab;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a rank holds for a window: its memory, its mappings of the others', and its service.
 *
 * <pre>
 *   the offer that each rank makes to each other = long size, address of control, address of memory
 * </pre>
 */
final class Exposure {
  private static final int OFFER_BYTES = Long.BYTES + 2 * Address.BYTES;
  private static final int OFFER_WORDS = OFFER_BYTES / Long.BYTES;

  private final RankGroup group;
  private final Endpoint endpoint;
  private final PeerMemory peers;
  private final MemorySegment controlWords;
  private final MemorySegment memory;
  private final Updater updater;
  private final List<Target> targets = new ArrayList<>();
  private final List<Runnable> releases = new ArrayList<>();

  private Exposure(RankGroup group, @Nullable MemorySegment given, long sizeBytes) {
    this.group = group;
    this.endpoint = group.endpoint();
    this.peers = endpoint.memory();
    this.controlWords = group.allocate(Control.BYTES);
    this.memory = given != null ? given : group.allocate(sizeBytes);
    this.updater = new Updater(endpoint);
  }

  /** Exposes the given memory, or else new memory, in a context of its own. Collective. */
  static Exposure open(RankGroup parent, @Nullable MemorySegment given, long sizeBytes)
      throws IOException {
    try (Exchange call =
        new Exchange(parent).begin(Collective.WINDOW_OPEN, CallSignature.NO_ROOT, 0, sizeBytes)) {
      long[] context = {parent.endpoint().newContext()};
      Movements.broadcast(call, Slab.of(context), 0);
      Exposure exposure = new Exposure(parent.withContext(context[0]), given, sizeBytes);
      exposure.connect(call);
      call.complete();
      return exposure;
    }
  }

  RankGroup group() {
    return group;
  }

  MemorySegment memory() {
    return memory;
  }

  List<Target> targets() {
    return targets;
  }

  void close() {
    try (Caller _ = endpoint.enterQuietly()) {
      if (!endpoint.isClosed()) {
        endpoint.stopService(group.context());
        releases.forEach(Runnable::run);
        group.close();
      }
    }
  }

  private void connect(Exchange call) throws IOException {
    Control control = new Control(controlWords);
    long[] offered = new long[group.size() * OFFER_WORDS];
    for (int rank = 0; rank < group.size(); rank++) {
      long[] offer =
          expose(rank, memory).after(expose(rank, controlWords).after(memory.byteSize()));
      System.arraycopy(offer, 0, offered, rank * OFFER_WORDS, OFFER_WORDS);
    }
    long[] offers = new long[offered.length];
    AllToAll.run(call, Slab.of(offered), Slab.of(offers));
    byte[] needs = new byte[group.size()];
    for (int rank = 0; rank < group.size(); rank++) {
      Target target = rank == group.rank() ? self(control) : peer(rank, offers);
      targets.add(target);
      needs[rank] = (byte) (target.isDirect() ? 0 : 1);
    }
    // Started first, since a peer may send a request as soon as it has this rank's needs.
    endpoint.startService(group.context(), new WindowService(group, memory, control, updater));
    byte[] needed = new byte[group.size()];
    AllToAll.run(call, Slab.of(needs), Slab.of(needed));
    if (Arrays.equals(needed, new byte[needed.length])) {
      endpoint.stopService(group.context());
    }
  }

  private Target self(Control control) {
    DirectRoute direct = new DirectRoute(memory, control, updater);
    return new Target(group, group.rank(), memory.byteSize(), control, direct);
  }

  private Target peer(int rank, long[] offers) {
    MemorySegment offer = MemorySegment.ofArray(offers).asSlice((long) rank * OFFER_BYTES);
    long sizeBytes = offers[rank * OFFER_WORDS];
    MemorySegment words = map(rank, Address.read(offer, Long.BYTES), Control.BYTES);
    if (words == null) {
      return new Target(group, rank, sizeBytes, null, null);
    }
    Control control = new Control(words);
    Address address = Address.read(offer, Long.BYTES + Address.BYTES);
    MemorySegment mapped = sizeBytes == 0 ? MemorySegment.NULL : map(rank, address, sizeBytes);
    DirectRoute direct = mapped == null ? null : new DirectRoute(mapped, control, updater);
    return new Target(group, rank, sizeBytes, control, direct);
  }

  private Address expose(int rank, MemorySegment segment) {
    if (rank == group.rank() || group.hostOf(rank) != group.hostOf(group.rank())) {
      return Address.NONE;
    }
    Address address = peers.expose(group.jobRank(rank), Slab.of(segment));
    if (address.exists()) {
      releases.add(() -> peers.withdraw(address));
    }
    return address;
  }

  private @Nullable MemorySegment map(int rank, Address address, long bytes) {
    int peer = group.jobRank(rank);
    MemorySegment mapped = peers.map(peer, address, bytes);
    if (mapped != null) {
      releases.add(() -> peers.unmap(peer, address));
    }
    return mapped;
  }
}
