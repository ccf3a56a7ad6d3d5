package io.hyperslab.internal.arrays.chunk;

import java.util.LinkedHashMap;
import org.jspecify.annotations.Nullable;

/** Keeps the values used last, up to a total weight. Any thread may call. */
public final class Cache<K, V> {
  /** Roughly what an entry, its key and the headers of its value take on the heap. */
  public static final long ENTRY_OVERHEAD_BYTES = 192;

  private record Weighed<V>(V value, long weight) {}

  private final LinkedHashMap<K, Weighed<V>> entries = new LinkedHashMap<>(16, 0.75f, true);
  private final long capacity;
  private long weight;

  /** Starts empty. The newest value is always kept, even if it alone passes the capacity. */
  public Cache(long capacity) {
    this.capacity = capacity;
  }

  /** Returns the value under a key, if it is still here. */
  public synchronized @Nullable V get(K key) {
    Weighed<V> entry = entries.get(key);
    return entry == null ? null : entry.value();
  }

  /** Adds or replaces a value. */
  public synchronized void put(K key, V value, long valueWeight) {
    remove(key);
    while (!entries.isEmpty() && weight + valueWeight > capacity) {
      weight -= entries.pollFirstEntry().getValue().weight();
    }
    entries.put(key, new Weighed<>(value, valueWeight));
    weight += valueWeight;
  }

  /** Returns the weight of all the values. */
  public synchronized long weight() {
    return weight;
  }

  /** Drops the value under a key, if any. */
  public synchronized void remove(K key) {
    Weighed<V> entry = entries.remove(key);
    if (entry != null) {
      weight -= entry.weight();
    }
  }
}
