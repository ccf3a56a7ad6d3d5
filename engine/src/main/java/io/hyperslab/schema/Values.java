package io.hyperslab.schema;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;

/** Elements of any {@link ValueType} on the heap, in row-major order. Immutable. */
public sealed interface Values permits Numbers, Values.Texts, Values.Records, Values.Sequences {
  /**
   * Strings, or the paths that references point to.
   *
   * @param strings one for each element
   */
  record Texts(List<String> strings) implements Values {
    /** Copies the list. */
    public Texts {
      strings = List.copyOf(strings);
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
