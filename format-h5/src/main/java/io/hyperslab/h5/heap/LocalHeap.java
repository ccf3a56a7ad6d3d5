package io.hyperslab.h5.heap;

import io.hyperslab.h5.disk.Cursor;
import io.hyperslab.h5.disk.Limits;
import io.hyperslab.h5.disk.Source;
import java.io.ByteArrayOutputStream;
import java.io.IOException;

/**
 * The names of an old-style group. It is read page by page, since it grows with the group.
 *
 * <pre>
 * heap = "HEAP" 0 reserved:3 dataSize freeList dataAddress
 * </pre>
 */
public record LocalHeap(Source source, long dataAddress, long dataBytes) {
  private static final String NAME = "a local heap";
  private static final int PAGE_BYTES = 4096;

  /** Reads the heap's header. */
  public static LocalHeap read(Source source, long address) throws IOException {
    Cursor in = source.read(address, 8 + 2L * source.lengthBytes() + source.addressBytes(), NAME);
    in.signature("HEAP").version(0, 0);
    long dataBytes = in.skip(3).length();
    long dataAddress = in.skip(source.lengthBytes()).address();
    source.locate(dataAddress, dataBytes, NAME);
    return new LocalHeap(source, dataAddress, dataBytes);
  }

  /** Returns the bytes of the string at an offset, less its NUL. */
  public byte[] string(long offsetBytes) throws IOException {
    var string = new ByteArrayOutputStream();
    for (long at = offsetBytes; at < dataBytes; at = offsetBytes + string.size()) {
      long pageAt = at - at % PAGE_BYTES;
      Cursor page =
          source.cached(dataAddress + pageAt, Math.min(PAGE_BYTES, dataBytes - pageAt), NAME);
      string.writeBytes(page.seek(at - pageAt).bytes(page.bytesBeforeNul()));
      if (page.remaining() > 0) {
        return string.toByteArray();
      }
      if (string.size() > Limits.HEAP_BYTES / 4) {
        throw Limits.tooLarge(source.file().path() + ": a name", 4L * string.size());
      }
    }
    throw source.corrupt(
        dataAddress,
        "%s of %s bytes has no whole string at offset %s".formatted(NAME, dataBytes, offsetBytes));
  }
}
