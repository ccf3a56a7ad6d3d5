package io.hyperslab.cdf.classic;

import io.hyperslab.schema.Numbers;
import java.nio.ByteBuffer;

/**
 * The last values of {@link HeaderSwap}'s spacer: the record count that belongs to the definitions
 * behind it. It holds only while the header still has the count that it replaces.
 *
 * <pre>
 * note = "HSrecord" old:8 new:8
 * </pre>
 */
final class SpacerNote {
  static final int BYTES = 3 * Long.BYTES;
  private static final long SIGNATURE = 0x48537265636f7264L;

  private SpacerNote() {}

  static void write(ByteBuffer out, byte[] oldHeader, Version version, long records) {
    ByteBuffer old = ByteBuffer.wrap(oldHeader).position(Header.RECORD_COUNT_AT);
    long stored = version.countBytes() == 8 ? old.getLong() : Integer.toUnsignedLong(old.getInt());
    out.putLong(SIGNATURE).putLong(stored).putLong(records);
  }

  /** Returns the record count of a header that has this spacer, and {@code stored} as its count. */
  static long records(ClassicAttribute spacer, long stored) {
    Numbers values = spacer.values();
    if (spacer.type() != NcType.BYTE || values.count() < BYTES) {
      return stored;
    }
    ByteBuffer in = values.bits().asSlice(values.count() - BYTES).asByteBuffer();
    return in.getLong() == SIGNATURE && in.getLong() == stored ? Math.max(0, in.getLong()) : stored;
  }
}
