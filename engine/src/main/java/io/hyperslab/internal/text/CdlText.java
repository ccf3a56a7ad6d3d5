package io.hyperslab.internal.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.HexFormat;
import java.util.Set;
import java.util.stream.Collectors;

/** Escapes names and text, so that whatever they hold, CDL reads them as names and text. */
public final class CdlText {
  private static final String SPECIAL_IN_NAMES = " !\"#$&'()*,:;<=>?[\\]^`{|}~";
  private static final Set<String> SECTION_WORDS =
      Set.of("data", "dimensions", "group", "types", "variables");
  private static final String KEYWORDS =
      " byte char compound double DoubleInf enum float FloatInf Inff Infinity Infinityf int int64"
          + " integer long NaN nan NaNf nanf netcdf NETCDF netCDF NIL Nil nil opaque real short"
          + " string struct structure ubyte uint uint64 uinteger ulong unlimited UNLIMITED ushort ";

  private CdlText() {}

  /** Escapes a name, behind an underscore if no escape would make ncgen take it for one. */
  public static String readableName(String name) {
    String escaped = name(name);
    boolean badStart = escaped.startsWith("\\") && !Character.isDigit(name.charAt(0));
    return badStart || KEYWORDS.contains(" " + escaped + " ") ? name("_" + name) : escaped;
  }

  /** Escapes a name. */
  public static String name(String name) {
    var out = new StringBuilder(name.length());
    for (int next : name.codePoints().toArray()) {
      if (Terminal.isPrintable(next)) {
        boolean badStart = out.isEmpty() && "0123456789+-.@%".indexOf(next) >= 0;
        out.append(badStart || SPECIAL_IN_NAMES.indexOf(next) >= 0 ? "\\" : "");
        out.appendCodePoint(next);
      } else {
        out.append(HexFormat.of().withPrefix("\\%").formatHex(bytes(next)));
      }
    }
    return out.toString();
  }

  /** Escapes each name in a path. */
  public static String path(String path) {
    return Arrays.stream(path.split("/", -1)).map(CdlText::name).collect(Collectors.joining("/"));
  }

  /** Keeps an escaped name that a colon will follow from reading as the start of a section. */
  public static String owner(String name) {
    return SECTION_WORDS.contains(name) ? name + " " : name;
  }

  /** Returns text on one line, for a comment. */
  public static String comment(String text) {
    return "// " + Terminal.field(text);
  }

  /** Quotes a string. */
  public static String quoted(String text) {
    return quoted(text, "");
  }

  /**
   * Quotes characters, less trailing NULs. Bytes that are not UTF-8 become escapes.
   *
   * @param afterNewline what follows each escaped newline
   */
  public static String quoted(byte[] bytes, String afterNewline) {
    int end = bytes.length;
    while (end > 0 && bytes[end - 1] == 0) {
      end--;
    }
    return quoted(Utf8.decode(bytes, 0, end), afterNewline);
  }

  private static String quoted(String text, String afterNewline) {
    var out = new StringBuilder("\"");
    for (int i = 0; i < text.length(); ) {
      int next = text.codePointAt(i);
      i += Character.charCount(next);
      if (next < 0x80) {
        escapeByte((byte) next, out);
        out.append(next == '\n' ? afterNewline : "");
      } else if (Terminal.isPrintable(next)) {
        out.appendCodePoint(next);
      } else {
        for (byte part : bytes(next)) {
          escapeByte(part, out);
        }
      }
    }
    return out.append('"').toString();
  }

  /** Escapes one byte of a character array, where a row may end in the middle of a letter. */
  public static void escapeByte(byte value, StringBuilder out) {
    int next = Byte.toUnsignedInt(value);
    int known = "\b\f\n\r\t\013\\'\"".indexOf(next);
    if (known >= 0) {
      out.append('\\').append("bfnrtv\\'\"".charAt(known));
    } else if (next < ' ' || next >= 0x7f) {
      out.append('\\').append(next >> 6).append((next >> 3) & 7).append(next & 7);
    } else {
      out.append((char) next);
    }
  }

  private static byte[] bytes(int codePoint) {
    return Utf8.isStrayByte(codePoint)
        ? new byte[] {(byte) codePoint}
        : Character.toString(codePoint).getBytes(UTF_8);
  }
}
