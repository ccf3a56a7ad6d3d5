package io.hyperslab.h5.journal;

import io.hyperslab.internal.arrays.format.OpenFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * Writes over committed bytes, in a file whose address 0 lies at {@code baseBytes}. It follows
 * other writes or reads, which have found the file whole.
 */
record InPlace(OpenFile file, long baseBytes) {
  /** Makes the rewrites in order; if {@code durable}, each stage is on disk before the next. */
  void apply(List<Rewrite> rewrites, boolean durable) throws IOException {
    for (int i = 0; i < rewrites.size(); i++) {
      Rewrite rewrite = rewrites.get(i);
      write(rewrite.address(), rewrite.bytes());
      if (i + 1 == rewrites.size() || rewrites.get(i + 1).stage() != rewrite.stage()) {
        force(durable);
      }
    }
  }

  void write(long address, byte[] bytes) throws IOException {
    file.store().writeMoreBytes(baseBytes + address, ByteBuffer.wrap(bytes));
  }

  void force(boolean durable) throws IOException {
    if (durable) {
      file.store().force();
    }
  }
}
