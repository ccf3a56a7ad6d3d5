package io.hyperslab.h5.object;

import io.hyperslab.h5.disk.Limits;
import io.hyperslab.h5.disk.Source;
import java.io.IOException;

/** Bounds the heap that one listing takes, since many entries can point to one large object. */
final class Allowance {
  private static final int ITEM_OVERHEAD_BYTES = 96;

  private final Source source;
  private final String what;
  private long spentBytes;

  Allowance(Source source, String what) {
    this.source = source;
    this.what = what;
  }

  /** Notes one more item. */
  void spend(long sizeBytes) throws IOException {
    spentBytes += sizeBytes + ITEM_OVERHEAD_BYTES;
    if (spentBytes > Limits.HEAP_BYTES) {
      throw Limits.tooLarge(source.file().path() + ": listing " + what, spentBytes);
    }
  }
}
