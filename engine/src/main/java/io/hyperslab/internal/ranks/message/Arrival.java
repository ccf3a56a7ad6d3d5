package io.hyperslab.internal.ranks.message;

import io.hyperslab.internal.ranks.memory.Address;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A message, or the offer of one, that has arrived before it could be given to a receive. */
public final class Arrival {
  private static final MemorySegment EMPTY = MemorySegment.ofArray(new byte[0]);

  @Nullable Arrival next;
  long order;
  int peer;
  long context;
  int tag;
  long signature;
  long sizeBytes;

  /** The message's bytes, unless it is only offered. */
  MemorySegment data = EMPTY;

  @Nullable Offer offer;

  /** A message that its sender still holds. */
  record Offer(long sendId, boolean senderIsIdle, Address address) {}

  Arrival() {}

  /** The sender's rank in the whole job. */
  public int peer() {
    return peer;
  }

  /** The message's tag. */
  public int tag() {
    return tag;
  }

  /** The message's size. */
  public long sizeBytes() {
    return sizeBytes;
  }

  /** Roughly the heap that this holds. */
  long costBytes() {
    return 128 + (offer == null ? sizeBytes : 0);
  }
}
