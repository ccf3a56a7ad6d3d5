package io.hyperslab.internal.storage;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/**
 * Runs many searches of a remote file's metadata at once, so that they cost about as many round
 * trips as the longest. Each thread takes a stretch of neighbours, which mostly share their blocks.
 */
public final class Searches {
  private static final int MOST_THREADS = 64;

  /** One search, which any thread may run. */
  public interface Search<T, R> {
    /** Returns what it finds for an item. */
    List<R> find(T item) throws IOException;
  }

  private Searches() {}

  /** Returns all that is found, in the items' order. No search outlasts the call. */
  public static <T, R> List<R> run(List<T> items, Search<T, R> search) throws IOException {
    int stretch = Math.ceilDiv(items.size(), MOST_THREADS);
    try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
      var running = new ArrayList<Future<List<R>>>();
      for (int from = 0; from < items.size(); from += stretch) {
        List<T> own = items.subList(from, Math.min(items.size(), from + stretch));
        running.add(threads.submit(() -> inTurn(own, search)));
      }
      var found = new ArrayList<R>();
      for (Future<List<R>> each : running) {
        found.addAll(Futures.await(each));
      }
      return found;
    }
  }

  private static <T, R> List<R> inTurn(List<T> items, Search<T, R> search) throws IOException {
    var found = new ArrayList<R>();
    for (T item : items) {
      found.addAll(search.find(item));
    }
    return found;
  }
}
