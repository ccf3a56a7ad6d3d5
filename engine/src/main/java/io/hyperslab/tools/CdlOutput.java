package io.hyperslab.tools;

import java.io.IOException;

/** Indents and wraps CDL where ncdump does, and hands it on in large pieces. */
final class CdlOutput {
  private static final int LAST_COLUMN = 78;
  private static final int FLUSH_CHARS = 1 << 14;

  private final Appendable target;
  private final StringBuilder pending = new StringBuilder();
  private int indent;
  private int column;

  CdlOutput(Appendable target) {
    this.target = target;
  }

  void indentBy(int columns) {
    indent += columns;
  }

  /** Adds text that does not count towards the line's length. */
  void raw(CharSequence text) throws IOException {
    pending.append(text);
    if (pending.length() >= FLUSH_CHARS) {
      flush();
    }
  }

  /** Starts a line at the current indent. As in ncdump, only items count towards its length. */
  void start(String text) throws IOException {
    pending.repeat(' ', indent);
    raw(text);
  }

  void line(String text) throws IOException {
    start(text + "\n");
  }

  /** Sets the line's length so far, not counting the indent. */
  void setColumn(int columns) {
    column = indent + columns;
  }

  /** Adds an item, on a continuation line if it would give this one too many bytes. */
  void item(String text) throws IOException {
    int length = text.length();
    for (int i = 0; i < text.length(); i++) {
      char next = text.charAt(i);
      length += next < 0x80 ? 0 : next < 0x800 || Character.isSurrogate(next) ? 1 : 2;
    }
    if (column + length > LAST_COLUMN && length > 2) {
      raw("\n");
      start("    ");
      setColumn(4);
    }
    raw(text);
    column = text.endsWith("\n") ? indent : column + length;
  }

  void flush() throws IOException {
    target.append(pending);
    pending.setLength(0);
  }
}
