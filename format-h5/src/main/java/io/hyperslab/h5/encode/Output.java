package io.hyperslab.h5.encode;

import io.hyperslab.internal.storage.Storage;
import java.io.IOException;
import java.nio.ByteBuffer;

/** Writes structures that nothing points to yet, joining neighbours into one call. */
public final class Output {
  private static final int BATCH_BYTES = 256 << 10;

  private final Storage storage;
  private Bytes batch = new Bytes();
  private long batchAddress;

  /** Starts with nothing held back. */
  public Output(Storage storage) {
    this.storage = storage;
  }

  /** Writes now or at the next {@link #flush}. */
  public void write(long address, byte[] bytes) throws IOException {
    if (address != batchAddress + batch.size() || bytes.length > BATCH_BYTES - batch.size()) {
      flush();
      batchAddress = address;
    }
    if (bytes.length > BATCH_BYTES) {
      storage.writeBytes(address, ByteBuffer.wrap(bytes));
    } else {
      batch.put(bytes);
    }
  }

  /** Writes what was held back. */
  public void flush() throws IOException {
    if (batch.size() > 0) {
      storage.writeBytes(batchAddress, ByteBuffer.wrap(batch.toArray()));
      batch = new Bytes();
    }
  }
}
