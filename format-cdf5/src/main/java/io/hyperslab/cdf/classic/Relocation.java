package io.hyperslab.cdf.classic;

import io.hyperslab.internal.storage.FileBytes;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Copies a file's data to where a new header wants it, in a new file, and fills the variables that
 * are new. Variables keep their places within their sections, so the fixed section moves as one
 * block, and each old record becomes the start of a new one, less any variable that was removed.
 */
final class Relocation {
  private final FileBytes source;
  private final Sections from;
  private final Sections to;
  private final Header.@Nullable Removal removal;
  private final long sourceEndBytes;
  private final ByteBuffer window = ByteBuffer.allocate(SpanWriter.BUFFER_BYTES).limit(0);
  private long windowStartBytes;

  Relocation(
      FileBytes source,
      Sections from,
      Sections to,
      long records,
      Header.@Nullable Removal removal) {
    this.removal = removal;
    this.source = source;
    this.from = from;
    this.to = to;
    sourceEndBytes = from.dataEndBytes(records);
  }

  void fixed(SpanWriter out) throws IOException {
    long sizeBytes = Math.min(from.fixedBytes(), to.fixedBytes());
    copy(out, false, from.fixedStartBytes(), to.fixedStartBytes(), sizeBytes);
  }

  private void copy(SpanWriter out, boolean isRecord, long fromBytes, long toBytes, long sizeBytes)
      throws IOException {
    if (removal == null || removal.variable().isRecord != isRecord) {
      out.put(toBytes, sizeBytes, copyOf(fromBytes));
      return;
    }
    long headBytes = Math.min(sizeBytes, removal.variable().offsetBytes);
    out.put(toBytes, headBytes, copyOf(fromBytes));
    out.put(
        toBytes + headBytes,
        sizeBytes - headBytes,
        copyOf(fromBytes + headBytes + removal.sizeBytes()));
  }

  void records(SpanWriter out, ClassicFiller.Records added) throws IOException {
    if (to.recordStrideBytes() == 0) {
      return;
    }
    long record = Math.max(0, out.fromBytes - to.recordStartBytes()) / to.recordStrideBytes();
    long oldBytes = Math.min(from.recordStrideBytes(), to.recordStrideBytes());
    // A lone record variable gains padding when it gets company.
    long paddingBytes = Math.min(-oldBytes & 3, to.recordStrideBytes() - oldBytes);
    SpanWriter.Content zeros = SpanWriter.repeating(new byte[1]);
    for (; to.endBytes(record) < out.toBytes; record++) {
      copy(out, true, from.endBytes(record), to.endBytes(record), oldBytes);
      out.put(to.endBytes(record) + oldBytes, paddingBytes, zeros);
      added.put(out, record);
    }
  }

  private SpanWriter.Content copyOf(long startBytes) {
    return (fromSpanByte, target, targetOffset, length) -> {
      long at = startBytes + fromSpanByte;
      if (at < windowStartBytes || at + length > windowStartBytes + window.limit()) {
        windowStartBytes = at;
        window.clear().limit((int) Math.min(window.capacity(), sourceEndBytes - at));
        source.readBytes(at, window.duplicate());
      }
      window.get((int) (at - windowStartBytes), target, targetOffset, length);
    };
  }
}
