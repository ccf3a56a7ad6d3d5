package io.hyperslab.bench;

import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * A benchmark's options as the arguments of its ranks: the components of records in order, with the
 * length of each list or map before its items. Ranks read them by hand, since the first reflective
 * call of each constructor would add a tenth of a second to their start.
 */
public final class Arguments {
  private final String[] words;
  private int next;

  Arguments(String[] words) {
    this.words = words;
  }

  static List<String> of(Object... values) {
    List<String> words = new ArrayList<>();
    for (Object value : values) {
      switch (value) {
        case Collection<?> items -> {
          words.add(Integer.toString(items.size()));
          words.addAll(of(items.toArray()));
        }
        case Map<?, ?> map -> words.addAll(of(map.entrySet()));
        case Map.Entry<?, ?> entry -> words.addAll(of(entry.getKey(), entry.getValue()));
        case Record record -> {
          for (RecordComponent component : record.getClass().getRecordComponents()) {
            words.addAll(of(valueOf(component, record)));
          }
        }
        case Enum<?> constant -> words.add(constant.name());
        default -> words.add(value.toString());
      }
    }
    return words;
  }

  private static Object valueOf(RecordComponent component, Record record) {
    try {
      return component.getAccessor().invoke(record);
    } catch (ReflectiveOperationException e) {
      throw new IllegalArgumentException(record.getClass() + " must be public", e);
    }
  }

  /** Takes a string, or the name of an enum's constant. */
  public String text() {
    return words[next++];
  }

  /** Takes an int. */
  public int number() {
    return Integer.parseInt(text());
  }

  /** Takes a boolean. */
  public boolean flag() {
    return Boolean.parseBoolean(text());
  }

  /** Takes a list, each of whose items the given function takes. */
  public <T> List<T> list(Supplier<T> item) {
    List<T> items = new ArrayList<>();
    for (int left = number(); left > 0; left--) {
      items.add(item.get());
    }
    return items;
  }

  Settings settings() {
    return new Settings(
        number(),
        Settings.Mode.valueOf(text()),
        texts(),
        flag(),
        number(),
        Report.Style.valueOf(text()),
        list(this::text),
        text());
  }

  private Map<String, String> texts() {
    Map<String, String> map = new LinkedHashMap<>();
    for (int left = number(); left > 0; left--) {
      map.put(text(), text());
    }
    return map;
  }

  void requireEnd() {
    if (next != words.length) {
      throw new IllegalArgumentException("a rank took " + next + " of " + List.of(words));
    }
  }
}
