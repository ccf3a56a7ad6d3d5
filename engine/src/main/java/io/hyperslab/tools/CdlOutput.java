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

  /** Starts a line at the current indent. */
  void start(String text) throws IOException {
    pending.repeat(' ', indent);
    raw(text);
    setColumn(text.length());
  }

  void line(String text) throws IOException {
    start(text + "\n");
  }

  /** Sets the line's length so far, not counting the indent. */
  void setColumn(int columns) {
    column = indent + columns;
  }

  /** Adds an item, on a continuation line if it would make this one too long. */
  void item(String text) throws IOException {
    if (column + text.length() > LAST_COLUMN && text.length() > 2) {
      raw("\n");
      start("    ");
    }
    raw(text);
    column += text.length();
  }

  void flush() throws IOException {
    target.append(pending);
    pending.setLength(0);
  }
}
