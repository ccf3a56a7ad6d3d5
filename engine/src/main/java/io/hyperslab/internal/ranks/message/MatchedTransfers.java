package io.hyperslab.internal.ranks.message;

import static java.util.Objects.requireNonNull;

import io.hyperslab.internal.ranks.memory.Address;
import io.hyperslab.internal.ranks.memory.PeerMemory;
import io.hyperslab.internal.ranks.transport.Transport;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;

/**
 * Messages whose bytes move after they are matched. The sender offers; the receiver copies the
 * bytes from the sender's memory if it can, else asks for them to be pushed into its own or
 * streamed in frames. When the sender has nothing else to do, each side copies half.
 */
final class MatchedTransfers {
  private final Wire wire;
  private final PeerMemory memory;
  private final Transport transport;
  private final Map<Long, Transfer> byId = new HashMap<>();
  private final ArrayDeque<Transfer> ready = new ArrayDeque<>(2);
  private long lastId;

  /** One side of such a message. */
  abstract static class Transfer {
    final MatchedTransfers transfers;
    final Operation operation;
    final PeerState link;
    final long id;
    Address exposed = Address.NONE;
    private boolean scheduled;

    Transfer(MatchedTransfers transfers, Operation operation) {
      this.transfers = transfers;
      this.operation = operation;
      this.link = transfers.wire.link(operation.peer);
      this.id = ++transfers.lastId;
    }

    /** Does what can be done now, on a thread that may touch the buffer; false if nothing. */
    abstract boolean advance() throws IOException;

    final void schedule() {
      if (!scheduled) {
        scheduled = true;
        transfers.ready.add(this);
      }
    }

    final void finish() {
      if (exposed.exists()) {
        transfers.memory.withdraw(exposed);
      }
      transfers.byId.remove(id);
      operation.done = true;
    }
  }

  MatchedTransfers(Wire wire, PeerMemory memory, Transport transport) {
    this.wire = wire;
    this.memory = memory;
    this.transport = transport;
  }

  Wire wire() {
    return wire;
  }

  PeerMemory memory() {
    return memory;
  }

  Transport transport() {
    return transport;
  }

  /** Offers a message; {@code idle} promises that the sender only waits for it. */
  void offer(Operation send, boolean idle) {
    Outgoing outgoing = new Outgoing(this, send);
    outgoing.offer(idle);
    byId.put(outgoing.id, outgoing);
  }

  /** Takes over a matched message that is only offered, or is for another thread's memory. */
  void accept(Operation receive, Arrival arrival) {
    Incoming incoming = new Incoming(this, receive, arrival);
    byId.put(incoming.id, incoming);
    incoming.schedule();
  }

  /** The transfer that a peer's packet names. */
  <T extends Transfer> T named(Class<T> side, PeerState link, long id) {
    Transfer transfer = byId.get(id);
    Packet.require(
        transfer != null && side.isInstance(transfer) && transfer.link == link,
        "it names no transfer in progress");
    return requireNonNull(side.cast(transfer));
  }

  boolean inProgress() {
    return !byId.isEmpty();
  }

  boolean hasWork() {
    return !ready.isEmpty();
  }

  /** Whether another process may at this moment be writing to one of this rank's buffers. */
  boolean mayBeWrittenTo() {
    return byId.values().stream()
        .anyMatch(each -> each instanceof Incoming && each.exposed.kind() == Address.Kind.PROCESS);
  }

  /** Gives each ready transfer a turn, and returns how many moved. */
  int advance() throws IOException {
    int moved = 0;
    for (int turns = ready.size(); turns > 0; turns--) {
      Transfer transfer = ready.remove();
      transfer.scheduled = false;
      if (!byId.containsKey(transfer.id)) {
        continue;
      }
      if (!transfer.operation.isAccessible()) {
        transfer.schedule();
      } else if (transfer.advance()) {
        moved++;
      }
    }
    return moved;
  }
}
