package io.hyperslab.internal.source;

import java.net.URI;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.ProviderMismatchException;
import java.nio.file.WatchEvent;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import org.jspecify.annotations.Nullable;

/**
 * The name of a file that has no path, where one is due. A real path would respell an address, and
 * might lead to some file on disk; every file system refuses this one.
 */
public record SourceName(String text, String fileName) implements Path {
  /** Returns a name whose last part follows its last slash. */
  public static SourceName of(String text) {
    return new SourceName(text, text.substring(text.lastIndexOf('/') + 1));
  }

  @Override
  public FileSystem getFileSystem() {
    return FileSystems.getDefault();
  }

  @Override
  public boolean isAbsolute() {
    return true;
  }

  @Override
  public @Nullable Path getRoot() {
    return null;
  }

  @Override
  public Path getFileName() {
    return new SourceName(fileName, fileName);
  }

  @Override
  public @Nullable Path getParent() {
    return null;
  }

  @Override
  public int getNameCount() {
    return 1;
  }

  @Override
  public Path getName(int index) {
    return subpath(index, index + 1);
  }

  @Override
  public Path subpath(int beginIndex, int endIndex) {
    if (beginIndex != 0 || endIndex != 1) {
      throw new IllegalArgumentException(text + " has one part");
    }
    return this;
  }

  @Override
  public boolean startsWith(Path other) {
    return equals(other);
  }

  @Override
  public boolean endsWith(Path other) {
    return equals(other) || fileName.equals(other.toString());
  }

  @Override
  public Path normalize() {
    return this;
  }

  @Override
  public Path resolve(Path other) {
    throw noPath();
  }

  @Override
  public Path relativize(Path other) {
    throw noPath();
  }

  @Override
  public URI toUri() {
    throw noPath();
  }

  @Override
  public java.io.File toFile() {
    throw noPath();
  }

  @Override
  public Path toAbsolutePath() {
    return this;
  }

  @Override
  public Path toRealPath(LinkOption... options) {
    throw noPath();
  }

  @Override
  public WatchKey register(
      WatchService watcher, WatchEvent.Kind<?>[] events, WatchEvent.Modifier... modifiers) {
    throw noPath();
  }

  @Override
  public int compareTo(Path other) {
    return text.compareTo(((SourceName) other).text);
  }

  private ProviderMismatchException noPath() {
    return new ProviderMismatchException(text + " is only a name, and lies in no file system");
  }

  @Override
  public String toString() {
    return text;
  }
}
