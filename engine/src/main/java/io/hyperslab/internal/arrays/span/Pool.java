package io.hyperslab.internal.arrays.span;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the files that were used last open, beside those that are in use. Any thread may call, and
 * none waits while another opens a file.
 */
public final class Pool<K, V extends Closeable> implements Closeable {
  /** How many files stay open while nobody uses them. */
  public static final int MOST_IDLE = 16;

  private final Opener<K, V> opener;
  private final LinkedHashMap<K, Slot<V>> slots = new LinkedHashMap<>(16, 0.75f, true);

  /** Opens the file of a key. */
  @FunctionalInterface
  public interface Opener<K, V> {
    /** Returns a file that the pool then owns. */
    V open(K key) throws IOException;
  }

  /** Work with a file, which must not keep it. */
  @FunctionalInterface
  public interface Use<V, T extends @Nullable Object> {
    /** Does the work. */
    T apply(V file) throws IOException;
  }

  private static final class Slot<V> {
    volatile @Nullable V file;

    /** Guarded by the pool. */
    int users;
  }

  /** Starts with nothing open. */
  public Pool(Opener<K, V> opener) {
    this.opener = opener;
  }

  /** Opens a file unless it is open, and keeps it so while it is used. */
  public <T extends @Nullable Object> T use(K key, Use<V, T> use) throws IOException {
    Slot<V> slot = enter(key);
    try (Closeable _ = () -> leave(key, slot)) {
      V file;
      synchronized (slot) {
        file = slot.file;
        if (file == null) {
          file = opener.open(key);
          slot.file = file;
        }
      }
      return use.apply(file);
    }
  }

  /** Returns the files that are open, the one used last first. They may close at any time. */
  public synchronized List<V> open() {
    var files = new ArrayList<V>();
    for (Slot<V> slot : slots.sequencedValues().reversed()) {
      V file = slot.file;
      if (file != null) {
        files.add(file);
      }
    }
    return files;
  }

  private synchronized Slot<V> enter(K key) {
    Slot<V> slot = slots.computeIfAbsent(key, _ -> new Slot<>());
    slot.users++;
    return slot;
  }

  private void leave(K key, Slot<V> slot) throws IOException {
    synchronized (this) {
      if (--slot.users == 0 && slot.file == null) {
        slots.remove(key);
      }
    }
    trim(MOST_IDLE);
  }

  private void trim(int mostIdle) throws IOException {
    V file = evict(mostIdle);
    if (file != null) {
      try (file) {
        trim(mostIdle);
      }
    }
  }

  private synchronized @Nullable V evict(int mostIdle) {
    if (slots.size() <= mostIdle) {
      return null;
    }
    List<Slot<V>> idle = slots.values().stream().filter(slot -> slot.users == 0).toList();
    if (idle.size() <= mostIdle) {
      return null;
    }
    slots.values().remove(idle.getFirst());
    return idle.getFirst().file;
  }

  /** Closes the files that are not in use. The pool opens them again if it is asked to. */
  @Override
  public void close() throws IOException {
    trim(0);
  }
}
