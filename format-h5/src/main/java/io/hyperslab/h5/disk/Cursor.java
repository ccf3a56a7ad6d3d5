package io.hyperslab.h5.disk;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.hyperslab.CorruptFileException;
import io.hyperslab.internal.text.Utf8;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Arrays;

/**
 * A position in one structure's little-endian bytes. Reading past the structure's end is a {@link
 * CorruptFileException}. One thread uses a cursor; copies share the bytes, which never change.
 */
public final class Cursor {
  /** The size of the checksum that ends most newer structures. */
  public static final int CHECKSUM_BYTES = 4;

  private static final VarHandle LONG =
      MethodHandles.byteArrayViewVarHandle(long[].class, LITTLE_ENDIAN);

  private final Source source;
  private final byte[] bytes;
  private final long arrayAddress;
  private final String what;
  private final int start;
  private final int end;
  private int position;

  /** Reads all of {@code bytes}, which came from {@code address}; {@code what} names them. */
  public Cursor(Source source, byte[] bytes, long address, String what) {
    this(source, bytes, address, what, 0, bytes.length);
  }

  private Cursor(Source source, byte[] bytes, long arrayAddress, String what, int start, int end) {
    this.source = source;
    this.bytes = bytes;
    this.arrayAddress = arrayAddress;
    this.what = what;
    this.start = start;
    this.end = end;
    position = start;
  }

  /** Returns the file that the bytes came from. */
  public Source source() {
    return source;
  }

  /** Returns the address of the next byte. */
  public long here() {
    return arrayAddress + position;
  }

  /** Returns the number of bytes passed since the structure's start. */
  public int consumed() {
    return position - start;
  }

  /** Returns the number of bytes left. */
  public int remaining() {
    return end - position;
  }

  /** Returns an independent cursor over the bytes that are left. */
  public Cursor copy() {
    return new Cursor(source, bytes, arrayAddress, what, position, end);
  }

  /** Passes the next bytes and returns a cursor over them alone, under a name of their own. */
  public Cursor slice(long sizeBytes, String name) throws CorruptFileException {
    int from = advance(sizeBytes);
    return new Cursor(source, bytes, arrayAddress, name, from, position);
  }

  /** Moves to an offset from the structure's start. */
  public Cursor seek(long offsetBytes) throws CorruptFileException {
    position = start;
    return skip(offsetBytes);
  }

  /** Passes some bytes. */
  public Cursor skip(long sizeBytes) throws CorruptFileException {
    advance(sizeBytes);
    return this;
  }

  /** Reads one unsigned byte. */
  public int u8() throws CorruptFileException {
    return bytes[advance(1)] & 0xff;
  }

  /** Reads two bytes, unsigned. */
  public int u16() throws CorruptFileException {
    return (int) bits(2);
  }

  /** Reads four bytes, unsigned. */
  public long u32() throws CorruptFileException {
    return bits(4);
  }

  /** Reads a field of up to eight bytes, whatever its value. */
  public long bits(int widthBytes) throws CorruptFileException {
    int at = advance(widthBytes);
    if (widthBytes == Long.BYTES) {
      return (long) LONG.get(bytes, at);
    }
    long value = 0;
    for (int i = widthBytes - 1; i >= 0; i--) {
      value = value << 8 | (bytes[at + i] & 0xff);
    }
    return value;
  }

  /** Reads a count or size of any width, which must be under 2^63. */
  public long unsigned(int widthBytes) throws CorruptFileException {
    long value = bits(Math.min(widthBytes, Long.BYTES));
    boolean fits = value >= 0;
    for (int i = Long.BYTES; i < widthBytes; i++) {
      fits &= u8() == 0;
    }
    require(fits, "holds a size or address of 2^63 or more");
    return value;
  }

  /** As {@link #unsigned}, but a field of all ones gives -1. */
  public long unsignedOrAbsent(int widthBytes) throws CorruptFileException {
    int at = advance(widthBytes);
    for (int i = at; i < position; i++) {
      if (bytes[i] != -1) {
        position = at;
        return unsigned(widthBytes);
      }
    }
    return -1;
  }

  /** Reads an address, which may be {@link Source#UNDEFINED}. */
  public long address() throws CorruptFileException {
    return unsignedOrAbsent(source.addressBytes());
  }

  /** Reads a field of the file's "size of lengths". */
  public long length() throws CorruptFileException {
    return unsigned(source.lengthBytes());
  }

  /** Reads bytes into a new array. */
  public byte[] bytes(long sizeBytes) throws CorruptFileException {
    int from = advance(sizeBytes);
    return Arrays.copyOfRange(bytes, from, position);
  }

  /** Reads a field of UTF-8 text, which ends at its first NUL if it has one. */
  public String text(long sizeBytes) throws CorruptFileException {
    int from = advance(sizeBytes);
    return Utf8.decode(bytes, from, nulOrEnd(from, position) - from);
  }

  /** Reads text that a NUL ends, and that is padded to a multiple of {@code alignmentBytes}. */
  public String terminatedText(int alignmentBytes) throws CorruptFileException {
    return text(align(bytesBeforeNul() + 1, alignmentBytes));
  }

  /** Returns the number of bytes before the next NUL, or all that are left if there is none. */
  public int bytesBeforeNul() {
    return nulOrEnd(position, end) - position;
  }

  /** Passes the four letters that start a structure. */
  public Cursor signature(String expected) throws CorruptFileException {
    int at = advance(expected.length());
    for (int i = 0; i < expected.length(); i++) {
      if (bytes[at + i] != expected.charAt(i)) {
        position = at;
        throw corrupt("lacks the signature " + expected);
      }
    }
    return this;
  }

  /** Reads a version number, which must be one that the specification defines. */
  public int version(int oldest, int newest) throws IOException {
    int version = u8();
    if (version < oldest) {
      throw corrupt("has the invalid version " + version);
    }
    if (version > newest) {
      throw source.unsupported(
          "%s at address %s has version %s, but the newest known is %s"
              .formatted(what, here() - 1, version, newest));
    }
    return version;
  }

  /**
   * Verifies the checksum that ends the structure's first {@code sizeBytes}, and returns a cursor
   * over what it covers.
   */
  public Cursor checked(long sizeBytes) throws CorruptFileException {
    var whole = new Cursor(source, bytes, arrayAddress, what, start, end);
    Cursor covered = whole.slice(sizeBytes - CHECKSUM_BYTES, what);
    if ((int) whole.u32() != Lookup3.hash(bytes, start, covered.remaining())) {
      throw covered.corrupt("fails its checksum");
    }
    return covered;
  }

  /** Reports {@code problem}, a phrase that follows the structure's name, unless a rule holds. */
  public void require(boolean rule, String problem) throws CorruptFileException {
    if (!rule) {
      throw corrupt(problem);
    }
  }

  /** Returns the report of damage here; {@code problem} follows the structure's name. */
  public CorruptFileException corrupt(String problem) {
    return source.corrupt(here(), what + " " + problem);
  }

  /** Rounds a size up to a multiple of an alignment. */
  public static long align(long sizeBytes, int alignmentBytes) {
    return Math.ceilDiv(sizeBytes, alignmentBytes) * alignmentBytes;
  }

  /** Returns the position of a positive number's highest bit. */
  public static int log2(long value) {
    return 63 - Long.numberOfLeadingZeros(value);
  }

  /** Returns the fewest bytes that hold every number up to {@code limit}. */
  public static int widthFor(long limit) {
    return log2(limit | 1) / 8 + 1;
  }

  private int advance(long sizeBytes) throws CorruptFileException {
    if (sizeBytes < 0 || sizeBytes > end - position) {
      throw corrupt("needs %s more bytes, but has only %s".formatted(sizeBytes, remaining()));
    }
    int from = position;
    position += (int) sizeBytes;
    return from;
  }

  private int nulOrEnd(int from, int to) {
    int at = from;
    while (at < to && bytes[at] != 0) {
      at++;
    }
    return at;
  }
}
