package io.hyperslab.aeron.host;

import io.hyperslab.HyperslabException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.nio.file.attribute.UserPrincipal;
import java.time.Instant;
import java.util.stream.Stream;

/**
 * A job's private directory on one host, in shared memory where there is some. It belongs to the
 * process that created it; once that has died, anyone may delete it.
 *
 * @param path absolute
 */
public record HostDirectory(Path path) {
  private static final String PREFIX = "hyperslab-host-";
  private static final int DELETE_ATTEMPTS = 20;

  /**
   * Makes an empty directory that only this user can enter, and deletes those left by jobs whose
   * processes were all killed at once. The caller then holds a {@link Presence} on {@link #owner}.
   */
  public static HostDirectory create() throws IOException {
    Path root = root();
    HostDirectory created;
    try {
      created = new HostDirectory(createIn(root.toRealPath()));
    } catch (IOException e) {
      throw new HyperslabException(
          "cannot make the job's directory in %s (%s); set %s to a writable local folder"
              .formatted(root, e, Setting.SHM_DIR.variable()),
          e);
    }
    UserPrincipal user = Files.getOwner(created.path);
    try (DirectoryStream<Path> others = Files.newDirectoryStream(root.toRealPath(), PREFIX + "*")) {
      for (Path other : others) {
        new HostDirectory(other).deleteIfAbandonedBy(user);
      }
    }
    return created;
  }

  /** The first temporary file seeds a secure generator, which is slow: try a plain name first. */
  private static Path createIn(Path root) throws IOException {
    String prefix = PREFIX + ProcessHandle.current().pid() + "-";
    try {
      return Files.createDirectory(
          root.resolve(prefix + System.nanoTime()),
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    } catch (FileAlreadyExistsException | UnsupportedOperationException e) {
      return Files.createTempDirectory(root, prefix);
    }
  }

  private static Path root() {
    Path memory = Path.of("/dev/shm");
    boolean inMemory = !Setting.isPortable() && Files.isWritable(memory);
    String fallback = inMemory ? memory.toString() : System.getProperty("java.io.tmpdir");
    return Path.of(Setting.SHM_DIR.text().orElse(fallback));
  }

  private boolean deleteIfAbandonedBy(UserPrincipal user) {
    try {
      return Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)
          && Files.getOwner(path, LinkOption.NOFOLLOW_LINKS).equals(user)
          && (Files.exists(owner()) ? !Presence.isHeld(owner()) : isOld())
          && delete();
    } catch (IOException e) {
      return false; // Its own job is deleting it.
    }
  }

  /** A directory lacks its owner's file for a moment at first, or after a deletion that failed. */
  private boolean isOld() throws IOException {
    return Files.getLastModifiedTime(path).toInstant().isBefore(Instant.now().minusSeconds(60));
  }

  /** Has what the directory holds now deleted after the last shutdown hook. */
  public void deleteOnExit() {
    try (Stream<Path> entries = Files.walk(path)) {
      entries.forEach(entry -> entry.toFile().deleteOnExit());
    } catch (IOException | UncheckedIOException _) {
      return; // The job is deleting it; what remains is for the next.
    }
  }

  /** The file on which the creator shows its presence. */
  public Path owner() {
    return path.resolve("owner");
  }

  /** The file on which a rank shows its presence. */
  public Path presenceOf(int rank) {
    return path.resolve("rank-" + rank);
  }

  /** The file in which a launched rank leaves word of the exception that ended it. */
  public Path exceptionOf(int rank) {
    return path.resolve("exception-" + rank);
  }

  /** The media driver's directory. */
  public Path aeron() {
    return path.resolve("aeron");
  }

  /** The file of the {@link Board}. */
  public Path board() {
    return path.resolve("board");
  }

  /** The bytes that the directory's file system has free. */
  public long freeBytes() {
    return path.toFile().getUsableSpace();
  }

  /**
   * Deletes everything, while other processes may be adding files or deleting them too.
   *
   * @return whether the directory is gone
   */
  public boolean delete() {
    for (int attempt = 0; attempt < DELETE_ATTEMPTS; attempt++) {
      // The owner's file goes last, so that the next job can finish an interrupted deletion.
      if (deleteContents(path) && deleteEntry(owner()) && deleteEntry(path)) {
        return true;
      }
    }
    return false;
  }

  private boolean deleteContents(Path directory) {
    boolean emptied = true;
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(directory)) {
      for (Path entry : entries) {
        if (Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS)) {
          emptied &= deleteContents(entry);
        }
        emptied &= entry.equals(owner()) || deleteEntry(entry);
      }
      return emptied;
    } catch (IOException | DirectoryIteratorException e) {
      return Files.notExists(directory);
    }
  }

  private static boolean deleteEntry(Path entry) {
    return entry.toFile().delete() || Files.notExists(entry, LinkOption.NOFOLLOW_LINKS);
  }
}
