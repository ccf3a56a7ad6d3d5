package io.hyperslab.array;

import io.hyperslab.HyperslabException;
import io.hyperslab.internal.arrays.span.Pool;
import io.hyperslab.source.Location;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;

/** Turns the names that files hold into places, and keeps them within the allowed folders. */
final class Folders {
  private final List<Location> allowed;

  /** Allows the folder of the file that the caller opened, and those that the caller named. */
  Folders(Location opened, List<Location> named) throws IOException {
    allowed = new ArrayList<>(named);
    allowed.add(opened.folder());
    allowed.add(real(opened).folder());
  }

  /** Returns the one spelling of a place, so that a cycle of links comes back to an equal one. */
  static Location canonical(Location place) throws IOException {
    return place.path().isEmpty() || place.fileName().isEmpty()
        ? place
        : Location.of(real(place.folder()).path().orElseThrow().resolve(place.fileName()));
  }

  private static Location real(Location place) throws IOException {
    Path path = place.path().orElse(null);
    return path == null || !Files.exists(path) ? place : Location.of(path.toRealPath());
  }

  /**
   * Opens the file that a name stands for, and returns its place; or none if it is missing. As in
   * HDF5, a name is also tried beside the file that a symbolic link leads to, and an absolute name
   * that leads nowhere stands for its last part.
   *
   * @param namer the file that holds the name
   * @throws HyperslabException if the name leads out of the folders
   */
  Optional<Location> find(Location namer, String name, Pool<Location, ?> files) throws IOException {
    var candidates = new LinkedHashSet<Location>();
    boolean isAbsolute = name.startsWith("/");
    String relative = isAbsolute ? name.substring(name.lastIndexOf('/') + 1) : name;
    Location literal;
    try {
      literal = namer.sibling(name);
      candidates.addAll(List.of(literal, namer.sibling(relative), real(namer).sibling(relative)));
    } catch (IllegalArgumentException e) {
      throw new HyperslabException("%s names '%s', which no file can be".formatted(namer, name), e);
    }
    boolean isGone = isAbsolute && !isAllowed(literal);
    if (isGone) {
      candidates.remove(literal);
    }
    for (Location candidate : candidates) {
      if (!isAllowed(candidate)) {
        throw outside(namer, name);
      }
      Location place = canonical(candidate);
      try {
        files.use(place, file -> file);
      } catch (NoSuchFileException _) {
        continue;
      }
      // HDF5 would read the one outside, so a namesake must not take its place.
      if (isGone && literal.path().filter(Files::exists).isPresent()) {
        break;
      }
      return Optional.of(place);
    }
    if (isGone) {
      throw outside(namer, name);
    }
    return Optional.empty();
  }

  private boolean isAllowed(Location place) throws IOException {
    for (Location folder : allowed) {
      if (place.isInside(folder)) {
        return true;
      }
    }
    return false;
  }

  private HyperslabException outside(Location namer, String name) {
    return new HyperslabException(
        ("%s names '%s', which leads out of the folder %s; allow another with --link-folder or"
                + " FileOptions.followingLinks")
            .formatted(namer, name, allowed.getLast()));
  }
}
