package io.hyperslab.internal.text;

import java.util.HexFormat;

/** Keeps text from a file from steering the terminal that shows it. */
public final class Terminal {
  private Terminal() {}

  /** Spells out control characters and stray bytes, but keeps the tabs and lines of a message. */
  public static String safe(String message) {
    var out = new StringBuilder(message.length());
    for (int i = 0; i < message.length(); ) {
      int next = message.codePointAt(i);
      i += Character.charCount(next);
      if (next == '\n' || next == '\t' || (isPrintable(next) && !movesText(next))) {
        out.appendCodePoint(next);
      } else if (next < 0x80 || Utf8.isStrayByte(next)) {
        out.append("\\x").append(HexFormat.of().toHexDigits((byte) next));
      } else {
        out.append("\\u").append(HexFormat.of().toHexDigits((char) next));
      }
    }
    return out.toString();
  }

  /** As {@link #safe}, for text that must stay one field of one line. */
  public static String field(String text) {
    return safe(text.replace("\t", "\\t").replace("\n", "\\n").replace("\r", "\\r"));
  }

  /** These break a line, or show what follows them in another order. */
  private static boolean movesText(int codePoint) {
    return (codePoint >= 0x2028 && codePoint <= 0x202e)
        || (codePoint >= 0x2066 && codePoint <= 0x2069);
  }

  static boolean isPrintable(int codePoint) {
    return !Character.isISOControl(codePoint)
        && Character.getType(codePoint) != Character.SURROGATE;
  }
}
