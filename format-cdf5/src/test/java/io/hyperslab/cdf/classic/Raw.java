package io.hyperslab.cdf.classic;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** Spells a file by hand, independently of the encoder. */
final class Raw {
  static final int CDF1 = 0x43444601;
  static final int CDF5 = 0x43444605;

  private Raw() {}

  /** An int is 4 bytes, a long 8, a string its bytes as they stand, and an array its items. */
  static byte[] bytes(Object... items) {
    var out = new ByteArrayOutputStream();
    for (Object item : items) {
      out.writeBytes(
          switch (item) {
            case Integer word -> ByteBuffer.allocate(4).putInt(word).array();
            case Long word -> ByteBuffer.allocate(8).putLong(word).array();
            case String text -> text.getBytes(ISO_8859_1);
            case byte[] given -> given;
            default -> throw new IllegalArgumentException(item.toString());
          });
    }
    return out.toByteArray();
  }

  /** A CDF-1 variable with no attributes and a one-letter name. */
  static byte[] variable(char name, int type, int begin, Object... dimensionIds) {
    return bytes(
        1, name + "\0\0\0", dimensionIds.length, bytes(dimensionIds), 0, 0, type, 0, begin);
  }

  /** A CDF-1 dimension with a one-letter name. */
  static byte[] dimension(char name, int length) {
    return bytes(1, name + "\0\0\0", length);
  }

  /** Writes a header, zeros up to {@code dataAt}, and data. */
  static Path write(Path path, byte[] header, int dataAt, Object... data) throws IOException {
    return Files.write(path, bytes(Arrays.copyOf(header, dataAt), bytes(data)));
  }
}
