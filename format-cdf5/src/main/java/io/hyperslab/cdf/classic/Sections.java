package io.hyperslab.cdf.classic;

import io.hyperslab.internal.storage.Storage;

/**
 * Where the data lies.
 *
 * <pre>
 * | header | room | fixed variables | gap | record 0 | record 1 | ...
 *                 ^ fixedStartBytes       ^ recordStartBytes
 * </pre>
 *
 * A section with no variables is empty and touches the other; with no variables all are zero.
 */
record Sections(
    long fixedStartBytes, long fixedBytes, long recordStartBytes, long recordStrideBytes) {
  static final Sections NONE = new Sections(0, 0, 0, 0);

  static long align(long bytes, long alignmentBytes) {
    return Math.multiplyExact(Math.ceilDiv(bytes, alignmentBytes), alignmentBytes);
  }

  boolean isEmpty() {
    return fixedStartBytes == 0;
  }

  /** Returns how long the header can be. */
  long headerLimitBytes() {
    return isEmpty() ? Long.MAX_VALUE : fixedStartBytes;
  }

  long begin(StoredVariable variable) {
    return (variable.isRecord ? recordStartBytes : fixedStartBytes) + variable.offsetBytes;
  }

  /** Returns the most records that end within the largest file; below 1 if the rest does not. */
  long maxRecords() {
    return Math.floorDiv(Storage.MAX_SIZE_BYTES - recordStartBytes, Math.max(1, recordStrideBytes));
  }

  long endBytes(long records) {
    return recordStartBytes + records * recordStrideBytes;
  }

  /** Returns the end of the data, or 0. Room before an empty section is no part of the file. */
  long dataEndBytes(long records) {
    if (records > 0 && recordStrideBytes > 0) {
      return endBytes(records);
    }
    return fixedBytes == 0 ? 0 : fixedStartBytes + fixedBytes;
  }
}
