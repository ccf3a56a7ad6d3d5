package io.hyperslab.spark.files;

import static java.util.Objects.requireNonNull;

import io.hyperslab.HyperslabException;
import java.io.Closeable;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URI;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.util.Optional;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.CommonPathCapabilities;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** The place of a file that is being written, and the temporary folders that this takes. */
public final class Output implements Closeable {
  private final FileSystem system;
  private final Path target;
  private final Path parts;
  private java.nio.file.@Nullable Path draft;

  /** Finds the place, and changes nothing. */
  public Output(String path, Configuration hadoop) throws IOException {
    system = systemOf(new Path(path), hadoop);
    target = system.makeQualified(new Path(path));
    parts = new Path(target.getParent(), ".hyperslab-" + UUID.randomUUID());
  }

  /** Returns a path's file system, and for local files the one that adds no checksum files. */
  public static FileSystem systemOf(Path path, Configuration hadoop) throws IOException {
    FileSystem system = path.getFileSystem(hadoop);
    return system instanceof LocalFileSystem local ? local.getRaw() : system;
  }

  /** Returns the file that is there now. */
  public Optional<Input> existing() throws IOException {
    try {
      FileStatus status = system.getFileStatus(target);
      if (status.isDirectory()) {
        throw new HyperslabException(target + " is a folder; name the one file to write");
      }
      return Optional.of(Input.of(status));
    } catch (FileNotFoundException _) {
      return Optional.empty();
    }
  }

  /** Tells whether the engine writes the file where it will stay. */
  public boolean isLocal() {
    return system.getUri().getScheme().equals("file");
  }

  /** Makes the folder in which tasks leave their parts, and returns it. */
  public URI makeParts() throws IOException {
    if (!system.mkdirs(parts)) {
      throw new HyperslabException("cannot make a folder beside " + target);
    }
    return parts.toUri();
  }

  /** Returns where the driver builds the file. */
  public java.nio.file.Path localPath() throws IOException {
    if (isLocal()) {
      return java.nio.file.Path.of(target.toUri().getPath());
    }
    if (draft == null) {
      draft = Files.createTempDirectory("hyperslab").resolve("draft");
    }
    return draft;
  }

  /** Puts the finished file in its place, unless it is there. A failure leaves the old one. */
  public void publish(boolean replacing) throws IOException {
    if (isLocal()) {
      return;
    }
    if (system.hasPathCapability(target, CommonPathCapabilities.ABORTABLE_STREAM)) {
      // Such a store shows an object only once its stream is closed.
      try (FSDataOutputStream out = system.create(target, replacing)) {
        try {
          Files.copy(localPath(), out);
        } catch (IOException | RuntimeException | Error e) {
          out.abort();
          throw e;
        }
      }
      return;
    }
    var finished = new Path(parts, "finished");
    try (FSDataOutputStream out = system.create(finished)) {
      Files.copy(localPath(), out);
    }
    var old = new Path(target.getParent(), parts.getName() + "-old");
    if (system.exists(target) && !replacing) {
      throw new FileAlreadyExistsException(target.toString());
    }
    boolean movedOld = system.exists(target);
    if (movedOld) {
      rename(target, old);
    }
    try {
      rename(finished, target);
    } catch (IOException | RuntimeException e) {
      if (movedOld) {
        rename(old, target);
      }
      throw e;
    }
    system.delete(old, false);
  }

  private void rename(Path from, Path to) throws IOException {
    if (!system.rename(from, to)) {
      throw new HyperslabException("cannot rename %s to %s".formatted(from, to));
    }
  }

  @Override
  public void close() throws IOException {
    try {
      if (draft != null) {
        Files.deleteIfExists(draft);
        Files.delete(requireNonNull(draft.getParent()));
      }
    } finally {
      system.delete(parts, true);
    }
  }

  @Override
  public String toString() {
    return target.toString();
  }
}
