package io.hyperslab.internal.ranks.onesided;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.util.Objects.requireNonNull;

import io.hyperslab.JobFailedException;
import io.hyperslab.internal.ranks.message.CallSignature;
import io.hyperslab.internal.ranks.message.Messages;
import io.hyperslab.internal.ranks.message.Operation;
import io.hyperslab.internal.ranks.message.RankGroup;
import io.hyperslab.internal.ranks.message.Service;
import io.hyperslab.pack.Datatype;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Slab;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.Map;

/**
 * Carries out the {@link WindowRequest}s of ranks that cannot map this rank's memory. It trusts
 * none of them: a request that is malformed or reaches outside the window throws before a byte is
 * stored.
 */
final class WindowService implements Service {
  private final RankGroup group;
  private final Messages messages;
  private final MemorySegment memory;
  private final Control control;
  private final Updater updater;
  private final LockProxy locks;
  private final Map<Long, Unfinished> updates = new HashMap<>();

  /** The part of each store's target whose pieces have yet to come. */
  private final Map<Long, Slab> unstored = new HashMap<>();

  /** The last type that was decoded, since a loop puts with the same one again and again. */
  private Datatype lastType = Primitive.BYTE;

  private MemorySegment lastEncoded = MemorySegment.ofArray(lastType.encode());

  private record Unfinished(Update update, Slab target, long doneBytes) {}

  WindowService(RankGroup group, MemorySegment memory, Control control, Updater updater) {
    this.group = group;
    this.messages = group.endpoint().messages();
    this.memory = memory;
    this.control = control;
    this.updater = updater;
    this.locks = new LockProxy(control, (peer, tag) -> answer(peer, tag, WindowRequest.EMPTY));
  }

  @Override
  public void serve(int peer, int request, long argument, MemorySegment body) {
    group.rankOf(peer);
    WindowRequest.require(
        argument >= 0 && argument <= WindowRequest.TAG_MASK, "its tag is out of range");
    int tag = (int) argument;
    long key = (long) peer << Integer.SIZE | tag;
    switch (request) {
      case WindowRequest.PUT -> messages.startReceive(prepare(peer, tag, placed(body)), false);
      case WindowRequest.STORE -> beginStore(key, body);
      case WindowRequest.PIECE -> continueStore(key, body);
      case WindowRequest.GET -> answer(peer, tag, placed(body));
      case WindowRequest.UPDATE -> beginUpdate(key, body);
      case WindowRequest.OPERANDS -> continueUpdate(key, peer, tag, body);
      case WindowRequest.FLUSH -> answer(peer, tag, WindowRequest.EMPTY);
      case WindowRequest.LOCK_SHARED -> locks.request(peer, tag, LockMode.SHARED);
      case WindowRequest.LOCK_EXCLUSIVE -> locks.request(peer, tag, LockMode.EXCLUSIVE);
      case WindowRequest.UNLOCK -> locks.release(peer);
      case WindowRequest.WAKE -> locks.grant();
      default -> throw new IllegalArgumentException("its request, " + request + ", is unknown");
    }
  }

  private Slab placed(MemorySegment body) {
    return placement(body).over(memory);
  }

  private TargetLayout placement(MemorySegment body) {
    MemorySegment encoded = WindowRequest.encodedType(body);
    if (encoded.mismatch(lastEncoded) >= 0) {
      byte[] bytes = encoded.toArray(JAVA_BYTE);
      lastType = Datatype.decode(bytes);
      lastEncoded = MemorySegment.ofArray(bytes);
    }
    return WindowRequest.placement(body, lastType);
  }

  private void beginStore(long key, MemorySegment body) {
    WindowRequest.require(!unstored.containsKey(key), "it begins a store twice");
    long dataByte = body.byteSize() - WindowRequest.code(body);
    store(key, placed(body.asSlice(0, dataByte)), body.asSlice(dataByte));
  }

  private void continueStore(long key, MemorySegment piece) {
    Slab rest = unstored.remove(key);
    WindowRequest.require(rest != null, "it names no store in progress");
    store(key, requireNonNull(rest), piece);
  }

  private void store(long key, Slab rest, MemorySegment piece) {
    long leftBytes = rest.sizeBytes() - piece.byteSize();
    WindowRequest.require(leftBytes >= 0, "it holds more than is left to store");
    rest.unpack(0, piece, 0, piece.byteSize(), ByteOrder.nativeOrder());
    if (leftBytes > 0) {
      unstored.put(key, rest.slice(piece.byteSize(), leftBytes));
    }
  }

  private void beginUpdate(long key, MemorySegment body) {
    TargetLayout placement = placement(body);
    Update update = Update.decode(WindowRequest.code(body), placement);
    WindowRequest.require(!updates.containsKey(key), "it begins an update twice");
    updates.put(key, new Unfinished(update, placement.over(memory), 0));
  }

  private void continueUpdate(long key, int peer, int tag, MemorySegment operands) {
    Unfinished begun = updates.remove(key);
    WindowRequest.require(begun != null, "it names no update in progress");
    Update update = requireNonNull(begun).update();
    Slab target = begun.target();
    long done = begun.doneBytes();
    long bytes = Math.min(Updater.PIECE_BYTES, target.sizeBytes() - done);
    WindowRequest.require(
        operands.byteSize() == update.operandBytes(bytes), "its operands have the wrong size");
    try {
      MemorySegment old = updater.apply(control, update, Slab.of(operands), 0, target, done, bytes);
      if (update.fetches()) {
        answer(peer, tag, Slab.of(old.asSlice(0, bytes).toArray(JAVA_BYTE)));
      }
    } catch (JobFailedException e) {
      throw new UncheckedIOException(e);
    }
    if (done + bytes < target.sizeBytes()) {
      updates.put(key, new Unfinished(update, target, done + bytes));
    }
  }

  private void answer(int peer, int tag, Slab data) {
    messages.startSend(prepare(peer, WindowRequest.answerTag(tag), data), false);
  }

  private Operation prepare(int peer, int tag, Slab data) {
    return messages.prepare(
        data, 0, data.sizeBytes(), peer, group.context(), tag, CallSignature.EXACT);
  }
}
