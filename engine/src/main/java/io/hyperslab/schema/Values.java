package io.hyperslab.schema;

import io.hyperslab.internal.text.Utf8;
import java.io.Serializable;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;

/** Elements of any {@link ValueType} on the heap, in row-major order. Immutable. */
public sealed interface Values extends Serializable
    permits Numbers, Values.Texts, Values.Records, Values.Sequences {
  /**
   * Strings, or the paths that references point to. A stored byte that is not UTF-8 appears as the
   * lone surrogate U+DC00 plus its value, and is written as that byte again.
   *
   * @param strings one for each element
   */
  record Texts(List<String> strings) implements Values {
    /** Copies the list. */
    public Texts {
      strings = List.copyOf(strings);
    }

    /**
     * Returns a string's bytes as they are stored, less padding, to decode with another charset.
     */
    public byte[] bytes(int index) {
      return Utf8.encode(strings.get(index));
    }
  }

  /**
   * Compound elements, held by column.
   *
   * @param columns for each member's name, that member of every element
   */
  record Records(SequencedMap<String, Values> columns) implements Values {
    /** Copies the map. */
    public Records {
      columns = Collections.unmodifiableSequencedMap(new LinkedHashMap<>(columns));
    }

    /** Returns records of one column, to which {@link #with} adds. */
    public static Records of(String member, Values column) {
      return new Records(new LinkedHashMap<>(Map.of(member, column)));
    }

    /** Returns these records with another column, or with a new one for the same member. */
    public Records with(String member, Values column) {
      var more = new LinkedHashMap<>(columns);
      more.put(member, column);
      return new Records(more);
    }
  }

  /**
   * Variable-length elements.
   *
   * @param items one list for each element
   */
  record Sequences(List<Values> items) implements Values {
    /** Copies the list. */
    public Sequences {
      items = List.copyOf(items);
    }
  }
}
