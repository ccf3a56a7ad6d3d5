package io.hyperslab.h5.encode;

import io.hyperslab.internal.storage.ByteStore;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** Writes structures that nothing points to yet, joining neighbours into one call. */
public final class Output {
  private static final int BATCH_BYTES = 256 << 10;

  private final ByteStore storage;
  private final long baseBytes;
  private byte[] batch = {};
  private int heldBytes;
  private long batchAddress;
  private boolean wrote;

  /** Starts with nothing held back, for a file whose address 0 lies at {@code baseBytes}. */
  public Output(ByteStore storage, long baseBytes) {
    this.storage = storage;
    this.baseBytes = baseBytes;
  }

  /** Writes now or at the next {@link #flush}. */
  public void write(long address, byte[] bytes) throws IOException {
    if (address != batchAddress + heldBytes || bytes.length > BATCH_BYTES - heldBytes) {
      flush();
      batchAddress = address;
    }
    if (bytes.length > BATCH_BYTES) {
      send(address, ByteBuffer.wrap(bytes));
      return;
    }
    if (heldBytes + bytes.length > batch.length) {
      batch = Arrays.copyOf(batch, 2 * heldBytes + bytes.length);
    }
    System.arraycopy(bytes, 0, batch, heldBytes, bytes.length);
    heldBytes += bytes.length;
  }

  /** Writes what was held back. */
  public void flush() throws IOException {
    if (heldBytes > 0) {
      send(batchAddress, ByteBuffer.wrap(batch, 0, heldBytes));
      heldBytes = 0;
    }
  }

  private void send(long address, ByteBuffer bytes) throws IOException {
    if (wrote) {
      storage.writeMoreBytes(baseBytes + address, bytes);
    } else {
      storage.writeBytes(baseBytes + address, bytes);
      wrote = true;
    }
  }
}
