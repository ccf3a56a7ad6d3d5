package io.hyperslab.internal.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;

/**
 * UTF-8 that loses nothing. A byte that belongs to no character becomes the lone surrogate U+DC00
 * plus its value, and is stored as that byte again, as with Python's "surrogateescape".
 */
public final class Utf8 {
  private static final int STRAY_BASE = 0xdc00;

  private Utf8() {}

  /** Returns the text of some bytes. */
  public static String decode(byte[] bytes, int from, int length) {
    String text = new String(bytes, from, length, UTF_8);
    if (text.indexOf(0xfffd) < 0) {
      return text;
    }
    ByteBuffer in = ByteBuffer.wrap(bytes, from, length);
    CharBuffer out = CharBuffer.allocate(length);
    CharsetDecoder decoder = UTF_8.newDecoder();
    while (decoder.decode(in, out, true).isError()) {
      out.put((char) (STRAY_BASE + Byte.toUnsignedInt(in.get())));
    }
    return out.flip().toString();
  }

  /** Returns the text of all the bytes. */
  public static String decode(byte[] bytes) {
    return decode(bytes, 0, bytes.length);
  }

  /**
   * Returns the bytes of a text.
   *
   * @throws IllegalArgumentException if it holds a lone surrogate that stands for no byte
   */
  public static byte[] encode(String text) {
    int odd = loneSurrogateFrom(text, 0);
    if (odd < 0) {
      return text.getBytes(UTF_8);
    }
    var out = new ByteArrayOutputStream(text.length());
    int from = 0;
    for (; odd >= 0; from = odd + 1, odd = loneSurrogateFrom(text, from)) {
      if (!isStrayByte(text.charAt(odd))) {
        throw new IllegalArgumentException(
            "a text holds the lone surrogate U+%X at index %s, which UTF-8 cannot store"
                .formatted((int) text.charAt(odd), odd));
      }
      out.writeBytes(text.substring(from, odd).getBytes(UTF_8));
      out.write(text.charAt(odd));
    }
    out.writeBytes(text.substring(from).getBytes(UTF_8));
    return out.toByteArray();
  }

  /** Tells whether {@link #encode} takes a text, and {@link #decode} gives it back. */
  public static boolean isStorable(String text) {
    int odd = loneSurrogateFrom(text, 0);
    for (int at = odd; at >= 0; at = loneSurrogateFrom(text, at + 1)) {
      if (!isStrayByte(text.charAt(at))) {
        return false;
      }
    }
    return odd < 0 || decode(encode(text)).equals(text);
  }

  /** Tells whether a text is all characters, with no stray byte or other lone surrogate. */
  public static boolean isUnicode(String text) {
    return loneSurrogateFrom(text, 0) < 0;
  }

  /** Tells whether a code point stands for the byte in its lowest 8 bits. */
  static boolean isStrayByte(int codePoint) {
    return codePoint >= STRAY_BASE + 0x80 && codePoint <= STRAY_BASE + 0xff;
  }

  private static int loneSurrogateFrom(String text, int from) {
    for (int i = from; i < text.length(); i++) {
      if (Character.isSurrogate(text.charAt(i))) {
        if (Character.isBmpCodePoint(text.codePointAt(i))) {
          return i;
        }
        i++;
      }
    }
    return -1;
  }
}
