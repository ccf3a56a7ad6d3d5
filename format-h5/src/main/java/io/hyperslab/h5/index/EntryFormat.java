package io.hyperslab.h5.index;

import io.hyperslab.h5.disk.Cursor;
import io.hyperslab.h5.disk.Source;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** An entry of the newer indexes: an address and, if there are filters, a size and a mask. */
record EntryFormat(boolean filtered, long chunkBytes) {
  /** Reads an entry. The width of its size is whatever the other fields leave. */
  @Nullable Chunk read(Cursor in, int entryBytes) throws IOException {
    int widthBytes = entryBytes - in.source().addressBytes() - (filtered ? 4 : 0);
    in.require(filtered ? widthBytes > 0 : widthBytes == 0, "has entries of the wrong size");
    long address = in.address();
    if (address == Source.UNDEFINED) {
      return null;
    }
    return filtered
        ? new Chunk(address, in.unsigned(widthBytes), (int) in.u32())
        : new Chunk(address, chunkBytes, 0);
  }
}
