package io.hyperslab.array;

import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Releases resources without hiding the failure that came first. */
final class Cleanup {
  private Cleanup() {}

  /** Closes each resource in order, whatever the others throw. */
  static void all(@Nullable Closeable... resources) throws IOException {
    for (int i = 0; i < resources.length; i++) {
      try {
        close(resources[i]);
      } catch (IOException | RuntimeException e) {
        for (int rest = i + 1; rest < resources.length; rest++) {
          after(e, resources[rest]);
        }
        throw e;
      }
    }
  }

  /** Closes a resource while {@code failure} is on its way up. */
  static void after(Exception failure, @Nullable Closeable resource) {
    try {
      close(resource);
    } catch (IOException | RuntimeException e) {
      if (!e.equals(failure)) {
        failure.addSuppressed(e);
      }
    }
  }

  private static void close(@Nullable Closeable resource) throws IOException {
    if (resource != null) {
      resource.close();
    }
  }
}
