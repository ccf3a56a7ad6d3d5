package io.hyperslab.internal.text;

import io.hyperslab.hint.Hints;
import java.util.List;
import java.util.OptionalLong;

/** Reads the values of hints, so that storage and every format take and refuse the same text. */
public final class HintValues {
  private HintValues() {}

  /** Returns a hint's whole number, if the hint is given. */
  public static OptionalLong number(Hints hints, String key, long least, long most) {
    String text = hints.get(key).orElse(null);
    if (text == null) {
      return OptionalLong.empty();
    }
    long value;
    try {
      value = Long.parseLong(text);
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException(refusal(key, text, range(least, most)), e);
    }
    if (value < least || value > most) {
      throw new IllegalArgumentException(refusal(key, text, range(least, most)));
    }
    return OptionalLong.of(value);
  }

  /** Returns which of some words a hint is. The first is the default. */
  public static String word(Hints hints, String key, List<String> words) {
    String text = hints.get(key).orElse(words.getFirst());
    if (!words.contains(text)) {
      throw new IllegalArgumentException(refusal(key, text, "one of " + words));
    }
    return text;
  }

  private static String range(long least, long most) {
    return most == Long.MAX_VALUE
        ? "a whole number, %s or more".formatted(least)
        : "a whole number from %s to %s".formatted(least, most);
  }

  private static String refusal(String key, String text, String rule) {
    return "the hint %s is '%s', but must be %s".formatted(key, text, rule);
  }
}
