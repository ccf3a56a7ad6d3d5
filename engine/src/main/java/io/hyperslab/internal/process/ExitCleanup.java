package io.hyperslab.internal.process;

import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * Deletes temporary files when the JVM exits, after all shutdown hooks, since one of the program's
 * may be saving its work through them. Unlike {@link java.io.File#deleteOnExit}, to which it hands
 * them in the end, it forgets files that are gone.
 */
public final class ExitCleanup implements Runnable {
  private static final int LEAST_KEPT = 64;
  private static final Set<Path> PATHS = new LinkedHashSet<>();
  private static int pruneAt = LEAST_KEPT;
  private static boolean exiting;

  static {
    try {
      Runtime.getRuntime()
          .addShutdownHook(new Thread(null, new ExitCleanup(), "hyperslab-tidy", 0, false));
    } catch (IllegalStateException _) {
      exiting = true;
    }
  }

  private ExitCleanup() {}

  /** Adds a file that exists. Later ones are deleted first, so a folder comes before its files. */
  public static synchronized void add(Path path) {
    if (!path.getFileSystem().equals(FileSystems.getDefault())) {
      return;
    }
    if (exiting) {
      path.toFile().deleteOnExit();
    } else if (PATHS.add(path) && PATHS.size() > pruneAt) {
      PATHS.removeIf(known -> Files.notExists(known, LinkOption.NOFOLLOW_LINKS));
      pruneAt = Math.max(LEAST_KEPT, 2 * PATHS.size());
    }
  }

  /** Withdraws a name that another process may use from now on. */
  public static synchronized void remove(Path path) {
    PATHS.remove(path);
  }

  @Override
  public void run() {
    synchronized (ExitCleanup.class) {
      exiting = true;
      for (Path path : PATHS) {
        path.toFile().deleteOnExit();
      }
    }
  }
}
