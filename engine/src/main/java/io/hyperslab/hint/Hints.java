package io.hyperslab.hint;

import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Keys and values that tune how a file is stored, and never change its contents. Immutable.
 *
 * <p>A file reports the hints in effect in the same form: every key that it knows with the value
 * that it uses, and the keys that it was given but does not know.
 */
public final class Hints {
  private static final Hints NONE = new Hints(new TreeMap<>(), new TreeSet<>());

  private final SortedMap<String, String> values;
  private final SortedSet<String> unknown;

  private Hints(SortedMap<String, String> values, SortedSet<String> unknown) {
    this.values = Collections.unmodifiableSortedMap(values);
    this.unknown = Collections.unmodifiableSortedSet(unknown);
  }

  /** Returns no hints. */
  public static Hints none() {
    return NONE;
  }

  /** Returns these hints with one added or replaced. */
  public Hints with(String key, String value) {
    if (key.isEmpty()) {
      throw new IllegalArgumentException("a hint needs a key, but only has the value " + value);
    }
    var changed = new TreeMap<>(values);
    changed.put(key, Objects.requireNonNull(value));
    return new Hints(changed, new TreeSet<>(unknown));
  }

  /** Returns these hints with a number added or replaced. */
  public Hints with(String key, long value) {
    return with(key, Long.toString(value));
  }

  /** Returns these hints less one. */
  public Hints without(String key) {
    var changed = new TreeMap<>(values);
    changed.remove(key);
    return new Hints(changed, new TreeSet<>(unknown));
  }

  /**
   * Returns these hints with more keys reported as unknown.
   *
   * @deprecated It is how a file builds its report, which programs read with {@link #unknown}.
   */
  @Deprecated(since = "0.2")
  public Hints withUnknown(Set<String> keys) {
    var changed = new TreeSet<>(unknown);
    changed.addAll(keys);
    return new Hints(new TreeMap<>(values), changed);
  }

  /** Returns the value of a key. */
  public Optional<String> get(String key) {
    return Optional.ofNullable(values.get(key));
  }

  /** Returns every hint, sorted by key. */
  public Map<String, String> asMap() {
    return values;
  }

  /** On the hints in effect, returns the keys that were given but mean nothing to the file. */
  public Set<String> unknown() {
    return unknown;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Hints that
        && values.equals(that.values)
        && unknown.equals(that.unknown);
  }

  @Override
  public int hashCode() {
    return Objects.hash(values, unknown);
  }

  @Override
  public String toString() {
    return unknown.isEmpty() ? values.toString() : values + ", unknown: " + unknown;
  }
}
