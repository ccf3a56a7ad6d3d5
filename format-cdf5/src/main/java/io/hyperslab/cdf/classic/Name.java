package io.hyperslab.cdf.classic;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hyperslab.internal.text.Utf8;
import java.text.Normalizer;
import java.util.Arrays;
import java.util.Optional;

/** A name as users see it, and its bytes, which a rewritten header keeps even if they are odd. */
final class Name {
  static final int MAX_BYTES = 256;

  final String text;
  final byte[] stored;

  private Name(String text, byte[] stored) {
    this.text = text;
    this.stored = stored;
  }

  static Name of(String text) {
    String normal = normalize(text);
    return new Name(normal, normal.getBytes(UTF_8));
  }

  /** Reads a stored name, which some writers end with a NUL that its length counts. */
  static Name decode(byte[] bytes) {
    int end = 0;
    while (end < bytes.length && bytes[end] != 0) {
      end++;
    }
    return new Name(normalize(Utf8.decode(bytes, 0, end)), Arrays.copyOf(bytes, end));
  }

  static String normalize(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) >= 0x80) {
        return Normalizer.normalize(text, Normalizer.Form.NFC);
      }
    }
    return text;
  }

  /** Returns the path in the root group. Lax writers allow a slash, which a path cannot hold. */
  String path() {
    return "/" + text.replace('/', '_');
  }

  /** Says which rule for new names this one breaks, if any. */
  Optional<String> fault() {
    if (stored.length == 0 || stored.length > MAX_BYTES) {
      return Optional.of("a name has 1 to " + MAX_BYTES + " bytes, not " + stored.length);
    }
    char first = text.charAt(0);
    if (first < 0x80 && first != '_' && !Character.isLetterOrDigit(first)) {
      return Optional.of("a name starts with a letter, a digit or '_'");
    }
    for (byte next : stored) {
      if ((next >= 0 && next < ' ') || next == 0x7f || next == '/') {
        return Optional.of("a name holds no '/' and no control character");
      }
    }
    if (text.endsWith(" ")) {
      return Optional.of("a name does not end with a space");
    }
    return Utf8.isUnicode(text)
        ? Optional.empty()
        : Optional.of("a name is UTF-8, and holds no lone surrogate");
  }

  @Override
  public String toString() {
    return "'" + text + "'";
  }
}
