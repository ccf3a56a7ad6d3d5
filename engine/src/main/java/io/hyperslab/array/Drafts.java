package io.hyperslab.array;

import io.hyperslab.HyperslabException;
import io.hyperslab.internal.process.ExitCleanup;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.Objects;

/** Temporary files that lie beside their target and take its name in one step. All local. */
final class Drafts {
  private Drafts() {}

  /** Returns where a name's bytes lie, so that replacing a symbolic link replaces its target. */
  static Path locate(Path name) throws IOException {
    return Files.exists(name) ? name.toRealPath() : name.toAbsolutePath();
  }

  /** Refuses a name that a new file could not take, before any work is spent on the file. */
  static void requireCreatable(Path name, boolean replacing) throws IOException {
    if (Files.exists(name) && !Files.isRegularFile(name)) {
      throw new HyperslabException("cannot create " + name + ": it is a folder or a device");
    }
    if (Files.exists(name) && !replacing) {
      throw exists(name);
    }
    if (Files.exists(name) && !Files.isWritable(name)) {
      throw new AccessDeniedException(name.toString(), null, "the file is write-protected");
    }
    Path folder = folderOf(name.toAbsolutePath());
    if (!Files.isDirectory(folder)) {
      throw new NoSuchFileException(
          name.toString(), null, "the folder " + folder + " does not exist");
    }
    if (!Files.isWritable(folder)) {
      throw new AccessDeniedException(
          name.toString(), null, "the folder " + folder + " is not writable");
    }
  }

  /** Makes an empty draft, with the permissions of the target if that exists. */
  static Path create(Path target) throws IOException {
    DraftNames.sweep(folderOf(target));
    Path draft = Files.createFile(DraftNames.beside(target));
    ExitCleanup.add(draft);
    var view = Files.getFileAttributeView(target, PosixFileAttributeView.class);
    if (view != null && Files.exists(target)) {
      try {
        Files.setPosixFilePermissions(draft, view.readAttributes().permissions());
      } catch (IOException e) {
        Files.delete(draft);
        throw e;
      }
    }
    return draft;
  }

  /** Gives a file a second, temporary name. */
  static Path alias(Path file) throws IOException {
    Path alias = Files.createLink(DraftNames.beside(file), file);
    ExitCleanup.add(alias);
    return alias;
  }

  static void publish(Path draft, Path target, boolean replacing) throws IOException {
    if (replacing) {
      Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
      return;
    }
    try {
      // A link, unlike a rename, fails if another program took the name a moment ago.
      Files.createLink(target, draft);
    } catch (FileAlreadyExistsException _) {
      throw exists(target);
    } catch (UnsupportedOperationException | FileSystemException _) {
      Files.move(draft, target); // The file system has no hard links.
      return;
    }
    discard(draft);
  }

  /** Deletes a temporary name. The call that is done with it has worked, even if this does not. */
  static void discard(Path draft) {
    try {
      Files.deleteIfExists(draft);
    } catch (IOException _) {
      return; // The JVM's exit tries again, and after it the next writer in the folder.
    }
  }

  private static Path folderOf(Path absolute) {
    return Objects.requireNonNullElse(absolute.getParent(), absolute);
  }

  private static FileAlreadyExistsException exists(Path name) {
    return new FileAlreadyExistsException(
        name.toString(), null, "the file exists; replacing it needs FileOptions.replacing()");
  }
}
