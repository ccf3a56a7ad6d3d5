package io.hyperslab.array;

import io.hyperslab.HyperslabException;
import io.hyperslab.array.FileOptions.Choice;
import io.hyperslab.comm.Communicator;
import io.hyperslab.internal.arrays.span.Pool;
import io.hyperslab.internal.arrays.span.Referrer;
import io.hyperslab.internal.ranks.vote.Causes;
import io.hyperslab.internal.storage.FileBytes;
import io.hyperslab.source.Location;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The files that one open file leads to, directly or through others. A place of null stands for
 * that file itself. Any thread may call.
 */
final class Neighbours implements Closeable {
  private final ArrayFile root;
  private final FileOptions options;
  private final Pool<Location, ArrayFile> files = new Pool<>(place -> named(place, this::open));
  private final Pool<Location, DiskFile> rawFiles =
      new Pool<>(place -> named(place, this::openRaw));
  private final Map<Name, Optional<Location>> places = new ConcurrentHashMap<>();
  private final Map<Identity, Long> ids = new ConcurrentHashMap<>();
  private final AtomicLong lastId = new AtomicLong(-1);
  private final Set<String> reported = ConcurrentHashMap.newKeySet();

  private record Name(@Nullable Location namer, String name, boolean isRaw) {}

  private record Identity(Location place, long id) {}

  Neighbours(ArrayFile root) {
    this.root = root;
    options = root.session.disk().options();
  }

  private ArrayFile open(Location place) throws IOException {
    ArrayFile file = ArrayFile.open(place, options.without(Choice.FOLLOW_LINKS));
    try {
      if (!(file.session.container() instanceof Referrer)) {
        throw new HyperslabException(place + " is no HDF5 file");
      }
      file.session.show(new LinkedFiles(file.session.container(), place, this));
      return file;
    } catch (IOException | RuntimeException e) {
      Cleanup.after(e, file);
      throw e;
    }
  }

  private DiskFile openRaw(Location place) throws IOException {
    return DiskFile.existing(Communicator.self(), place, options);
  }

  /** Says how the caller came to a file that cannot be opened. */
  private <V> V named(Location place, Pool.Opener<Location, V> opener) throws IOException {
    try {
      return opener.open(place);
    } catch (NoSuchFileException e) {
      throw e;
    } catch (HyperslabException | FileSystemException e) {
      throw new HyperslabException(
          root.path() + " leads to a file that cannot be opened: " + Causes.describe(e), e);
    }
  }

  /** Returns the place of the HDF5 file that a name stands for, unless that is missing. */
  Optional<Location> find(@Nullable Location namer, String name) throws IOException {
    return find(new Name(namer, name, false));
  }

  private Optional<Location> find(Name name) throws IOException {
    Optional<Location> place = places.get(name);
    if (place == null) {
      Location home = home().orElse(null);
      if (home == null) {
        throw new HyperslabException(
            "%s names '%s', but has no folder: open it by a path or an address"
                .formatted(root.path(), name.name));
      }
      place =
          new Folders(home, options.linkFolders())
              .find(
                  name.namer == null ? home : name.namer, name.name, name.isRaw ? rawFiles : files);
      places.put(name, place);
    }
    return place;
  }

  private Optional<Location> home() throws IOException {
    Location given = root.location().orElse(null);
    return given == null ? Optional.empty() : Optional.of(Folders.canonical(given));
  }

  /** Returns a place, or null if it is that of the caller's own file. */
  @Nullable Location unlessHome(Location place) throws IOException {
    // An address that was reached by a name has no query.
    boolean isHome =
        place.equals(home().map(home -> home.sibling(home.fileName())).orElse(null))
            && root.session.container() instanceof LinkedFiles;
    return isHome ? null : place;
  }

  /** Works with a file, whose container is a {@link LinkedFiles}. */
  <T extends @Nullable Object> T use(@Nullable Location place, Pool.Use<ArrayFile, T> use)
      throws IOException {
    if (place == null && root.session.container() instanceof LinkedFiles) {
      return use.apply(root);
    }
    // A file that has been joined to others no longer shows itself, and is opened once more.
    Location own = place != null ? place : home().orElseThrow(this::unreachable);
    T result = files.use(own, use);
    ChunkCaches.trim(files.open());
    return result;
  }

  private HyperslabException unreachable() {
    return new HyperslabException(root.path() + " maps itself; join it by a path or an address");
  }

  /** Reads as much of a raw file as there is. */
  void readRaw(@Nullable Location namer, String name, long offsetBytes, ByteBuffer target)
      throws IOException {
    Location place = find(new Name(namer, name, true)).orElse(null);
    if (place == null) {
      throw new HyperslabException(
          "%s keeps data in '%s', which does not exist".formatted(label(namer), name));
    }
    rawFiles.use(
        place,
        file -> {
          FileBytes bytes = file.source();
          int count = Math.clamp(bytes.sizeBytes() - offsetBytes, 0, target.remaining());
          if (count > 0) {
            bytes.readBytes(offsetBytes, target.limit(target.position() + count));
          }
          return count;
        });
  }

  /** Returns an object's id among those of all the files. The root's own are not negative. */
  long id(@Nullable Location place, long id) {
    return place == null || id < 0
        ? id
        : ids.computeIfAbsent(new Identity(place, id), _ -> lastId.decrementAndGet());
  }

  /** Tells the caller, once, that fill values stand in for a source. */
  void reportMissing(String message) {
    if (!reported.contains(message)) {
      options.reportMissing(message);
      reported.add(message);
    }
  }

  /** Returns what messages call a file. */
  String label(@Nullable Location place) {
    return String.valueOf(place == null ? root.path() : place);
  }

  /** Closes the files and forgets them, so that a later call finds them as they are then. */
  @Override
  public void close() throws IOException {
    places.clear();
    reported.clear();
    Cleanup.all(files, rawFiles);
  }
}
