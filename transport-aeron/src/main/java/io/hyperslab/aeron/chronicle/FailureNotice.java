package io.hyperslab.aeron.chronicle;

import java.util.Optional;
import net.openhft.chronicle.bytes.Bytes;

/** A failure's message as it travels between hosts: a stop-bit length, then UTF-8. */
public final class FailureNotice {
  private static final int MOST_CHARS = 4096;

  private FailureNotice() {}

  /** Encodes a message, shortened to fit a datagram. */
  public static byte[] encode(String message) {
    Chronicle.prepare();
    Bytes<byte[]> bytes = Bytes.allocateElasticOnHeap();
    try {
      return bytes
          .writeUtf8(message.substring(0, Math.min(message.length(), MOST_CHARS)))
          .toByteArray();
    } finally {
      bytes.releaseLast();
    }
  }

  /** Decodes a message; empty if the bytes are not one. */
  public static Optional<String> decode(byte[] notice) {
    Chronicle.prepare();
    Bytes<byte[]> bytes = Bytes.wrapForRead(notice);
    try {
      long lengthBytes = bytes.readStopBit();
      if (lengthBytes != bytes.readRemaining()) {
        return Optional.empty();
      }
      return Optional.ofNullable(bytes.readPosition(0).readUtf8());
    } catch (RuntimeException e) {
      return Optional.empty();
    } finally {
      bytes.releaseLast();
    }
  }
}
