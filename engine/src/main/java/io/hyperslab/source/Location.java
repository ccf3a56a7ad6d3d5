package io.hyperslab.source;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Where a file is: a path of any file system, or an address. Its text leaves out the address's
 * user, password and query, which may be secrets.
 */
public final class Location {
  private final @Nullable Path path;
  private final @Nullable Address address;

  private Location(@Nullable Path path, @Nullable Address address) {
    this.path = path;
    this.address = address;
  }

  /** Returns the location of a path. */
  public static Location of(Path path) {
    return new Location(requireNonNull(path), null);
  }

  /** Returns the location of an absolute URI. A {@code file:} URI gives a path. */
  public static Location of(URI uri) {
    return "file".equalsIgnoreCase(uri.getScheme())
        ? of(Path.of(uri))
        : new Location(null, Address.of(uri));
  }

  /**
   * Reads what a user typed: an address if it starts with {@code SCHEME://} or {@code jar:file:},
   * and otherwise a path. An S3 key is taken as it stands, with no percent escapes.
   */
  public static Location parse(String text) {
    boolean isAddress =
        text.startsWith("jar:file:")
            || (text.contains("://") && text.matches("(?s)[A-Za-z][-+A-Za-z0-9]+://.*"));
    return isAddress ? of(Address.parse(text)) : of(Path.of(text));
  }

  /** Returns the path, unless this is an address. */
  public Optional<Path> path() {
    return Optional.ofNullable(path);
  }

  /** Returns the whole URI, secrets included. */
  public URI uri() {
    return path != null ? path.toUri() : address().uri();
  }

  /** Returns the last part of the name. */
  public String fileName() {
    return path != null ? Objects.toString(path.getFileName(), "") : address().fileName();
  }

  /**
   * Returns the location of a name that is relative to this file's folder, or else absolute within
   * its file system, server, bucket or archive. The name is plain text and never an address. An
   * address keeps its user and password, and loses its query, which was signed for another name.
   */
  public Location sibling(String name) {
    return path != null
        ? of(path.resolveSibling(name).normalize())
        : new Location(null, address().sibling(name));
  }

  /** Returns the folder that holds this file. */
  public Location folder() {
    if (path == null) {
      return new Location(null, address().folder());
    }
    return of(Objects.requireNonNullElse(path.toAbsolutePath().getParent(), path));
  }

  /**
   * Tells whether this lies in a folder or below it. Symbolic links are followed, as far as the
   * names exist.
   */
  public boolean isInside(Location folder) throws IOException {
    if (path != null && folder.path != null) {
      return path.getFileSystem().equals(folder.path.getFileSystem())
          && real(path.toAbsolutePath()).startsWith(real(folder.path.toAbsolutePath()));
    }
    return address != null && folder.address != null && address.isInside(folder.address);
  }

  private static Path real(Path absolute) throws IOException {
    Path existing = absolute;
    int missing = 0;
    for (Path up; !Files.exists(existing) && (up = existing.getParent()) != null; existing = up) {
      missing++;
    }
    int count = absolute.getNameCount();
    return missing == 0
        ? absolute.toRealPath()
        : existing.toRealPath().resolve(absolute.subpath(count - missing, count)).normalize();
  }

  /** Tells whether there is a file here. A server that cannot say is a failure. */
  public boolean exists(RemoteOptions options) throws IOException {
    if (path != null) {
      return Files.exists(path);
    }
    try (ByteSource _ = SourceProvider.of(uri()).open(uri(), options)) {
      return true;
    } catch (NoSuchFileException _) {
      return false;
    }
  }

  /**
   * Stores a finished file at this address, where it appears whole or not at all.
   *
   * @throws java.nio.file.FileAlreadyExistsException if one is there, unless {@code replacing}
   * @throws IllegalStateException if this is a path
   */
  public void upload(Path file, boolean replacing, RemoteOptions options) throws IOException {
    if (path != null) {
      throw new IllegalStateException(path + " is a path, and an upload needs an address");
    }
    SourceProvider.of(uri()).upload(file, uri(), replacing, options);
  }

  private Address address() {
    return requireNonNull(address);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Location that
        && Objects.equals(path, that.path)
        && Objects.equals(address, that.address);
  }

  @Override
  public int hashCode() {
    return Objects.hash(path, address);
  }

  @Override
  public String toString() {
    return path != null ? path.toString() : address().toString();
  }
}
