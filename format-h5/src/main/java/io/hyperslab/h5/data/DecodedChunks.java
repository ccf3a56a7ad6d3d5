package io.hyperslab.h5.data;

import io.hyperslab.h5.disk.Cache;
import io.hyperslab.h5.disk.Limits;
import io.hyperslab.h5.filter.ChunkBuffer;
import io.hyperslab.h5.filter.Pipeline;
import java.io.IOException;

/**
 * Decodes filtered chunks, and keeps those that a read took only part of, since its neighbours
 * often come next. Any thread may call.
 */
final class DecodedChunks {
  private record Key(Pipeline pipeline, Pipeline.Stored stored) {}

  private final Cache<Key, byte[]> cache;
  private final long capacityBytes;

  DecodedChunks(long capacityBytes) {
    this.capacityBytes = capacityBytes;
    cache = new Cache<>(capacityBytes);
  }

  /** Returns an array that starts with the chunk, and is valid until {@code buffer} is reused. */
  byte[] decode(Piece.Encoded piece, ChunkBuffer buffer) throws IOException {
    var key = new Key(piece.pipeline(), piece.stored());
    byte[] decoded = cache.get(key);
    if (decoded != null) {
      return decoded;
    }
    piece.pipeline().load(piece.source(), piece.stored(), buffer);
    // One chunk larger than the cache is kept too, if that leaves room to decode the next.
    if (piece.isWhole() || capacityBytes == 0 || buffer.sizeBytes() > Limits.HEAP_BYTES / 2) {
      return buffer.array();
    }
    decoded = buffer.release();
    cache.put(key, decoded, decoded.length + Cache.ENTRY_OVERHEAD_BYTES);
    return decoded;
  }
}
