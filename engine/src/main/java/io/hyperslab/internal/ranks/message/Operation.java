package io.hyperslab.internal.ranks.message;

import io.hyperslab.pack.Slab;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** One send or receive in progress. Read and changed only under its rank's lock. */
public final class Operation {
  @Nullable Operation next;

  /** The buffer: {@code lengthBytes} of the slab's packed stream from {@code fromByte}. */
  Slab slab = Packet.NO_BODY;

  long fromByte;
  long lengthBytes;

  /** The peer's rank in the whole job, and the tag: wildcards until a receive is matched. */
  int peer;

  int tag;
  long context;
  long signature;

  /** Whether its thread stays in the call that began it until it is done. */
  boolean attended;

  long messageBytes;
  boolean done;

  Operation() {}

  /** Whether the buffer is the caller's again. */
  public boolean isDone() {
    return done;
  }

  /** The peer's rank in the whole job, or {@link Endpoint#ANY}. */
  public int peer() {
    return peer;
  }

  /** The message's tag, or {@link Endpoint#ANY}. */
  public int tag() {
    return tag;
  }

  /** The size of the message, once done. */
  public long messageBytes() {
    return messageBytes;
  }

  /** The size of the buffer; a longer message is dropped whole. */
  public long lengthBytes() {
    return lengthBytes;
  }

  boolean accepts(int sender, long messageContext, int messageTag) {
    return context == messageContext
        && (peer == sender || peer == Endpoint.ANY)
        && (tag == messageTag || (tag == Endpoint.ANY && !RankGroup.isCollective(context)));
  }

  /** Whether this thread may touch the buffer. */
  public boolean isAccessible() {
    return slab.isAccessibleBy(Thread.currentThread());
  }

  /** Puts bytes of the message into the buffer. */
  void fill(long atByte, MemorySegment source, long offsetBytes, long bytes) {
    if (bytes > 0) {
      slab.unpack(fromByte + atByte, source, offsetBytes, bytes, ByteOrder.nativeOrder());
    }
  }
}
