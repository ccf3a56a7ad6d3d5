package io.hyperslab.h5.encode;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.hyperslab.h5.disk.Lookup3;
import io.hyperslab.internal.text.Utf8;
import java.util.Arrays;

/** A structure being written: little-endian fields, with addresses and lengths of 8 bytes. */
public final class Bytes {
  private byte[] bytes = new byte[64];
  private int size;

  /** Starts a structure with its four letters. */
  static Bytes signed(String signature) {
    return new Bytes().put(signature.getBytes(US_ASCII));
  }

  /** Reads a field that {@link #bits} wrote. */
  static long bitsAt(byte[] source, int offsetBytes, int widthBytes) {
    long value = 0;
    for (int i = widthBytes - 1; i >= 0; i--) {
      value = value << 8 | (source[offsetBytes + i] & 0xff);
    }
    return value;
  }

  /** Adds one byte. */
  public Bytes u8(int value) {
    return bits(value, 1);
  }

  /** Adds two bytes. */
  public Bytes u16(int value) {
    return bits(value, 2);
  }

  /** Adds four bytes. */
  public Bytes u32(long value) {
    return bits(value, 4);
  }

  /** Adds eight bytes. */
  public Bytes u64(long value) {
    return bits(value, 8);
  }

  /** Adds the lowest bytes of a value. */
  public Bytes bits(long value, int widthBytes) {
    int at = advance(widthBytes);
    for (int i = 0; i < widthBytes; i++) {
      bytes[at + i] = (byte) (value >>> (8 * i));
    }
    return this;
  }

  /** Adds an array. */
  public Bytes put(byte[] source) {
    return put(source, source.length);
  }

  /** Adds the start of an array. */
  Bytes put(byte[] source, int lengthBytes) {
    int at = advance(lengthBytes);
    System.arraycopy(source, 0, bytes, at, lengthBytes);
    return this;
  }

  /** Adds UTF-8 text and a NUL. */
  Bytes terminated(String text) {
    return put(Utf8.encode(text)).u8(0);
  }

  /** Adds zeros until the structure has this size. */
  Bytes padTo(long sizeBytes) {
    advance(Math.toIntExact(sizeBytes - size));
    return this;
  }

  /** Adds the checksum of all that came before. */
  Bytes checksum() {
    return u32(Lookup3.hash(bytes, 0, size));
  }

  int size() {
    return size;
  }

  /** Returns a copy of the structure. */
  public byte[] toArray() {
    return Arrays.copyOf(bytes, size);
  }

  /** Returns a copy of the structure that follows some other bytes. */
  public byte[] behind(byte[] first) {
    byte[] both = Arrays.copyOf(first, Math.addExact(first.length, size));
    System.arraycopy(bytes, 0, both, first.length, size);
    return both;
  }

  private int advance(int lengthBytes) {
    int at = size;
    size = Math.addExact(size, lengthBytes);
    if (size > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.max(size, 2 * bytes.length));
    }
    return at;
  }
}
