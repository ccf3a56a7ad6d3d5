package io.hyperslab.pack;

import java.util.ArrayList;
import java.util.List;

/** The constructor call that made a datatype, kept for printing. Long lists are cut short. */
final class Recipe {
  static final Recipe NONE = new Recipe("primitive");

  private static final int SHOWN_ENTRIES = 8;
  private static final int SHOWN_CHARACTERS = 2000;

  private final String constructor;
  private final Object[] arguments;
  private final int depth;

  private record Excerpt(List<Object> head, int length) {}

  /** Takes ownership of the argument array, but not of arrays within it. */
  Recipe(String constructor, Object... arguments) {
    this.constructor = constructor;
    this.arguments = arguments;
    int deepest = 0;
    for (int i = 0; i < arguments.length; i++) {
      if (arguments[i] instanceof long[] numbers) {
        List<Object> head = new ArrayList<>(SHOWN_ENTRIES);
        for (int n = 0; n < Math.min(numbers.length, SHOWN_ENTRIES); n++) {
          head.add(numbers[n]);
        }
        arguments[i] = new Excerpt(head, numbers.length);
      } else if (arguments[i] instanceof Object[] entries) {
        List<Object> head = new ArrayList<>(SHOWN_ENTRIES);
        for (Object entry : entries) {
          deepest = Math.max(deepest, depthOf(entry));
          if (head.size() < SHOWN_ENTRIES) {
            head.add(entry);
          }
        }
        arguments[i] = new Excerpt(head, entries.length);
      } else {
        deepest = Math.max(deepest, depthOf(arguments[i]));
      }
    }
    depth = deepest + 1;
    requireDepth(depth);
  }

  static void requireDepth(int depth) {
    if (depth > Datatype.MAX_DEPTH) {
      throw new IllegalArgumentException(
          "datatypes may nest at most " + Datatype.MAX_DEPTH + " deep");
    }
  }

  private static int depthOf(Object argument) {
    return argument instanceof Typemap map ? map.recipe().depth : 0;
  }

  private static void print(Object value, StringBuilder text) {
    if (text.length() > SHOWN_CHARACTERS) {
      text.append("...");
    } else if (value instanceof Typemap map) {
      map.recipe().print(text);
    } else if (value instanceof Excerpt list) {
      printAll(list.head, text.append('['));
      int hidden = list.length - list.head.size();
      text.append(hidden > 0 ? ", and " + hidden + " more]" : "]");
    } else {
      text.append(value);
    }
  }

  private static void printAll(List<Object> values, StringBuilder text) {
    for (int i = 0; i < values.size(); i++) {
      print(values.get(i), text.append(i == 0 ? "" : ", "));
    }
  }

  private StringBuilder print(StringBuilder text) {
    printAll(List.of(arguments), text.append(constructor).append('('));
    return text.append(')');
  }

  @Override
  public String toString() {
    return print(new StringBuilder()).toString();
  }
}
