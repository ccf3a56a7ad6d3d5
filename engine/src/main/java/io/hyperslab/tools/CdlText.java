package io.hyperslab.tools;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Set;
import java.util.stream.Collectors;

/** Escapes names and text, so that whatever they hold, CDL reads them as names and text. */
final class CdlText {
  private static final String SPECIAL_IN_NAMES = " !\"#$&'()*,:;<=>?[\\]^`{|}~";
  private static final Set<String> SECTION_WORDS =
      Set.of("data", "dimensions", "group", "types", "variables");

  private CdlText() {}

  static String name(String name) {
    var out = new StringBuilder(name.length());
    for (int i = 0; i < name.length(); i++) {
      char next = name.charAt(i);
      if (next < ' ' || next == 0x7f) {
        out.append("\\%").append(HexFormat.of().toHexDigits((byte) next));
      } else {
        boolean badStart = i == 0 && "0123456789+-.@%".indexOf(next) >= 0;
        out.append(badStart || SPECIAL_IN_NAMES.indexOf(next) >= 0 ? "\\" : "").append(next);
      }
    }
    return out.toString();
  }

  static String path(String path) {
    return Arrays.stream(path.split("/", -1)).map(CdlText::name).collect(Collectors.joining("/"));
  }

  /** Returns a name that a colon will follow, which must not read as the start of a section. */
  static String owner(String name) {
    return SECTION_WORDS.contains(name) ? name + " " : name(name);
  }

  /** Returns text on one line, for a comment. */
  static String comment(String text) {
    return "// " + text.replaceAll("\\p{Cntrl}", "?");
  }

  static String quoted(String text) {
    var out = new StringBuilder("\"");
    for (int i = 0; i < text.length(); i++) {
      escape(text.charAt(i), out);
    }
    return out.append('"').toString();
  }

  /**
   * Quotes characters, less trailing NULs. Bytes that are not UTF-8 become escapes.
   *
   * @param afterNewline what follows each escaped newline
   */
  static String quoted(byte[] bytes, String afterNewline) {
    int end = bytes.length;
    while (end > 0 && bytes[end - 1] == 0) {
      end--;
    }
    var out = new StringBuilder("\"");
    ByteBuffer in = ByteBuffer.wrap(bytes, 0, end);
    CharBuffer decoded = CharBuffer.allocate(end);
    CharsetDecoder decoder = UTF_8.newDecoder();
    while (in.hasRemaining()) {
      boolean malformed = decoder.decode(in, decoded.clear(), true).isError();
      for (decoded.flip(); decoded.hasRemaining(); ) {
        char next = decoded.get();
        escape(next, out);
        out.append(next == '\n' ? afterNewline : "");
      }
      if (malformed) {
        escapeByte(in.get(), out);
      }
    }
    return out.append('"').toString();
  }

  /** Escapes one byte of a character array, where a row may end in the middle of a letter. */
  static void escapeByte(byte value, StringBuilder out) {
    if (value < 0) {
      octal(value & 0xFF, out);
    } else {
      escape((char) value, out);
    }
  }

  private static void escape(char next, StringBuilder out) {
    int known = "\b\f\n\r\t\013\\'\"".indexOf(next);
    if (known >= 0) {
      out.append('\\').append("bfnrtv\\'\"".charAt(known));
    } else if (next < ' ' || next == 0x7f) {
      octal(next, out);
    } else {
      out.append(next);
    }
  }

  private static void octal(int value, StringBuilder out) {
    out.append('\\').append(value >> 6).append((value >> 3) & 7).append(value & 7);
  }
}
