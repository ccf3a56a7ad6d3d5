package io.hyperslab.internal.ranks.message;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import io.hyperslab.pack.Slab;
import java.lang.foreign.MemorySegment;

/**
 * The wire format, in native byte order. A packet that fits is one frame; a longer one travels as
 * consecutive {@link #PART} frames.
 *
 * <pre>
 *   0 int type   4 int tag   8 long first   16 long second   24 body
 *
 *   type      tag      first       second      body
 *   MESSAGE   tag      context     signature   the data
 *   OFFER     tag      context     signature   size, send id, 1 if the sender is idle, address
 *   WANT               send id     receive id  from, length, address
 *   DATA               receive id  from        the data
 *   PUSHED             receive id  from
 *   DONE               send id
 *   THROTTLE  1 or 0
 *   FORGET             block id
 *   SERVICE   request  context     any         any
 *   ASK                round
 *   STATE              round                   a WaitState
 *   PART               total size              the next bytes of a packet
 *   SKIP
 * </pre>
 */
final class Packet {
  static final int HEADER_BYTES = 24;
  static final int MAX_BYTES = 1 << 30;

  static final int MESSAGE = 1;
  static final int OFFER = 2;
  static final int WANT = 3;
  static final int DATA = 4;
  static final int PUSHED = 5;
  static final int DONE = 6;
  static final int THROTTLE = 7;
  static final int FORGET = 8;
  static final int SERVICE = 9;
  static final int ASK = 10;
  static final int STATE = 11;
  static final int PART = 12;
  static final int SKIP = 13;

  static final Slab NO_BODY = Slab.of(new byte[0]);

  private Packet() {}

  /** Whether a packet of this type could end a wait, and so counts as traffic in flight. */
  static boolean isCounted(int type) {
    return type <= SERVICE;
  }

  static void writeHeader(
      MemorySegment frame, long offsetBytes, int type, int tag, long first, long second) {
    frame.set(JAVA_INT_UNALIGNED, offsetBytes, type);
    frame.set(JAVA_INT_UNALIGNED, offsetBytes + 4, tag);
    frame.set(JAVA_LONG_UNALIGNED, offsetBytes + 8, first);
    frame.set(JAVA_LONG_UNALIGNED, offsetBytes + 16, second);
  }

  static void require(boolean rule, String otherwise) {
    if (!rule) {
      throw new IllegalArgumentException(otherwise);
    }
  }
}
