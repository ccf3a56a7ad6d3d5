package io.hyperslab.pack;

import java.lang.foreign.MemorySegment;

/** The argument checks that several classes share. */
final class Checks {
  private Checks() {}

  static long notNegative(long value, String what) {
    if (value < 0) {
      throw new IllegalArgumentException(what + " must not be negative, but is " + value);
    }
    return value;
  }

  static void range(long fromByte, long lengthBytes, long sizeBytes, String what) {
    if ((fromByte | lengthBytes) < 0 || lengthBytes > sizeBytes - fromByte) {
      throw new IndexOutOfBoundsException(
          "%d bytes at byte %d do not fit %s of %d bytes"
              .formatted(lengthBytes, fromByte, what, sizeBytes));
    }
  }

  static void whole(long sizeBytes, Datatype element) {
    if (sizeBytes % element.sizeBytes() != 0) {
      throw new IllegalArgumentException(
          "%d bytes are not a whole number of %s".formatted(sizeBytes, element));
    }
  }

  static void usable(MemorySegment memory, boolean written) {
    if (!memory.scope().isAlive()) {
      throw new IllegalStateException("the memory's arena is closed");
    }
    if (!memory.isAccessibleBy(Thread.currentThread())) {
      throw new IllegalStateException("the memory is confined to another thread");
    }
    if (written && memory.isReadOnly()) {
      throw new IllegalArgumentException("the target memory is read-only");
    }
  }
}
