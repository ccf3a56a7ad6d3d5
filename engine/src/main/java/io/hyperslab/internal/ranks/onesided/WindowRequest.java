package io.hyperslab.internal.ranks.onesided;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import io.hyperslab.pack.Datatype;
import io.hyperslab.pack.Slab;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;

/**
 * What an origin asks of a target's {@link WindowService}. Each request has a tag, which names the
 * message that carries its data or its answer, in the window's own context.
 *
 * <pre>
 *   request         body                        message
 *   PUT             0, placement                the data, to the target
 *   STORE           n, placement, first n bytes
 *   PIECE           the store's next bytes
 *   GET             0, placement                the data, to the origin
 *   UPDATE          update code, placement
 *   OPERANDS        the update's next operands  if it fetches, the old values, to the origin
 *   FLUSH                                       empty, to the origin
 *   LOCK_SHARED                                 empty, to the origin, once granted
 *   LOCK_EXCLUSIVE                              likewise
 *   UNLOCK
 *   WAKE
 *
 *   placement = long offset, long count, encoded datatype
 * </pre>
 */
final class WindowRequest {
  static final int PUT = 1;
  static final int GET = 2;
  static final int UPDATE = 3;
  static final int OPERANDS = 4;
  static final int FLUSH = 5;
  static final int LOCK_SHARED = 6;
  static final int LOCK_EXCLUSIVE = 7;
  static final int UNLOCK = 8;
  static final int WAKE = 9;
  static final int STORE = 10;
  static final int PIECE = 11;

  /** The tags of the empty messages that tell an origin of a post, and a target of its end. */
  static final int POSTED_TAG = -2;

  static final int COMPLETED_TAG = -3;
  static final int TAG_MASK = (1 << 30) - 1;
  static final Slab EMPTY = Slab.of(new byte[0]);

  private static final int TYPE_OFFSET = 3 * Long.BYTES;

  private WindowRequest() {}

  /** Two ranks number their requests alike, so one's answers must differ from its own puts. */
  static int answerTag(int tag) {
    return tag + TAG_MASK + 1;
  }

  static Slab body(long code, TargetLayout placement) {
    return body(code, placement, EMPTY);
  }

  static Slab body(long code, TargetLayout placement, Slab data) {
    byte[] type = placement.type().encode();
    byte[] body = new byte[TYPE_OFFSET + type.length + (int) data.sizeBytes()];
    MemorySegment words = MemorySegment.ofArray(body);
    words.setAtIndex(JAVA_LONG_UNALIGNED, 0, code);
    words.setAtIndex(JAVA_LONG_UNALIGNED, 1, placement.offsetBytes());
    words.setAtIndex(JAVA_LONG_UNALIGNED, 2, placement.count());
    System.arraycopy(type, 0, body, TYPE_OFFSET, type.length);
    if (data.sizeBytes() > 0) {
      data.pack(words, TYPE_OFFSET + type.length, ByteOrder.nativeOrder());
    }
    return Slab.of(body);
  }

  static long code(MemorySegment body) {
    return body.getAtIndex(JAVA_LONG_UNALIGNED, 0);
  }

  static MemorySegment encodedType(MemorySegment body) {
    return body.asSlice(TYPE_OFFSET);
  }

  static TargetLayout placement(MemorySegment body, Datatype type) {
    return new TargetLayout(
        body.getAtIndex(JAVA_LONG_UNALIGNED, 1), type, body.getAtIndex(JAVA_LONG_UNALIGNED, 2));
  }

  static void require(boolean rule, String otherwise) {
    if (!rule) {
      throw new IllegalArgumentException(otherwise);
    }
  }
}
