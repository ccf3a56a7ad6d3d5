package io.hyperslab.array;

import io.hyperslab.HyperslabException;
import io.hyperslab.comm.Communicator;
import io.hyperslab.hint.Hints;
import io.hyperslab.internal.arrays.request.ArrayRequest;
import io.hyperslab.internal.arrays.request.PlainWrites;
import io.hyperslab.internal.arrays.request.Staging;
import io.hyperslab.internal.storage.Storage;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Group;
import java.io.Closeable;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Lets any process write regions of a file that a driver holds open, with no communicator: for
 * engines such as Spark, whose tasks are retried and do not run together. It is small, immutable
 * and serialisable, and needs the file's folder at the same path on a shared POSIX file system.
 *
 * <p>A filtered chunk has no place until its size is known. So tasks {@link #encode} whole chunks,
 * which needs no access to the file, and the driver {@link #take}s them in.
 *
 * <p>A plan ends when the driver next commits, defines, renames or closes. Writes that start after
 * that fail, so a straggler cannot harm a later file of the same name.
 *
 * @see ArrayFile#plan
 */
public final class WritePlan implements Serializable {
  private static final long serialVersionUID = 1L;

  /** A mapping would dirty whole pages, which tasks on other hosts share. */
  private static final Hints POSITIONAL = Hints.none().with("storage", "positional");

  private final String name;
  private final String location;
  private final HashMap<String, PlannedTiles> variables;
  private final HashMap<String, PlannedChunks> filtered;
  private final transient @Nullable ChunkIntake intake;

  WritePlan(
      Session session,
      Path location,
      Map<String, PlannedTiles> variables,
      Map<String, PlannedChunks> filtered) {
    name = session.disk().path().toString();
    this.location = location.toString();
    this.variables = new HashMap<>(variables);
    this.filtered = new HashMap<>(filtered);
    intake = new ChunkIntake(session);
  }

  /** Returns the shape that a planned variable had when the plan was made. */
  public Shape shape(String variable) {
    PlannedChunks chunks = filtered.get(Group.ROOT.resolve(variable));
    return chunks != null ? chunks.shape : tiles(variable).shape();
  }

  /** Returns the chunks in which a variable must be {@link #encode}d, if it has filters. */
  public Optional<Shape> filteredChunk(String variable) {
    shape(variable); // It refuses a variable that is not planned.
    return Optional.ofNullable(filtered.get(Group.ROOT.resolve(variable))).map(each -> each.chunk);
  }

  /**
   * Filters a region of whole chunks, of which the variable's edges may cut the last. It touches no
   * file, and any thread may call. The caller brings the chunks to the driver.
   */
  public List<EncodedChunk> encode(String variable, Region region, Slab source) throws IOException {
    PlannedChunks chunks = filtered.get(Group.ROOT.resolve(variable));
    if (chunks == null) {
      shape(variable);
      throw new IllegalArgumentException("'" + variable + "' has no filters, so tasks write it");
    }
    return chunks.encode(location, region, source);
  }

  /**
   * Stores a task's chunk in the driver's file. Only the plan that {@link ArrayFile#plan} returned
   * can, and no copy of it.
   *
   * @return false, with no change, if this plan has taken a chunk for that place already, as from
   *     another attempt of the task
   */
  public boolean take(EncodedChunk chunk) throws IOException {
    if (intake == null) {
      throw new IllegalStateException("only the driver's own plan takes chunks, and no copy of it");
    }
    if (!chunk.plan.equals(location) || !filtered.containsKey(chunk.variable)) {
      throw new IllegalArgumentException(chunk + " comes from another plan than the " + this);
    }
    if (!Files.exists(Path.of(location))) {
      throw ended();
    }
    return intake.take(chunk);
  }

  /** Starts one task's writes. Any process may, any number of times. */
  public Task open() throws IOException {
    Path path = Path.of(location);
    if (!Files.exists(path)) {
      throw ended();
    }
    return new Task(Storage.open(Communicator.self(), path, Path.of(name), true, POSITIONAL));
  }

  /** Writes a region as a task of its own, and returns once it is on disk. */
  public void write(String variable, Region region, Slab source) throws IOException {
    try (Task task = open()) {
      task.write(variable, region, source);
    }
  }

  private HyperslabException ended() {
    return new HyperslabException(
        "the plan for %s has ended, or this host does not see %s".formatted(name, location));
  }

  /** One task's handle on the file. Threads may share it. */
  public final class Task implements Closeable {
    private final Storage storage;
    private final AtomicBoolean closed = new AtomicBoolean();

    private Task(Storage storage) {
      this.storage = storage;
    }

    /**
     * Writes a region as {@link ArrayWriter#write(io.hyperslab.schema.Variable, Region, Slab)}
     * does. It touches no other byte, and may be repeated.
     */
    public void write(String variable, Region region, Slab source) throws IOException {
      PlannedTiles tiles = tiles(variable);
      var request = ArrayRequest.of(tiles.variable(variable), region, source, true);
      if (!Files.exists(Path.of(location))) {
        throw ended();
      }
      var meter = new Staging.Meter();
      var staging = new Staging(meter);
      try {
        request.requireInRange(staging);
        request.place(tiles);
        PlainWrites.alone(storage, List.of(request), meter);
      } finally {
        staging.release();
      }
    }

    /** Puts the task's writes on disk. Report success only once this has returned. */
    @Override
    public void close() throws IOException {
      if (!closed.getAndSet(true)) {
        Cleanup.all(storage::force, storage);
      }
    }
  }

  private PlannedTiles tiles(String variable) {
    PlannedTiles tiles = variables.get(Group.ROOT.resolve(variable));
    if (filtered.containsKey(Group.ROOT.resolve(variable))) {
      throw new IllegalArgumentException(
          "'" + variable + "' has filters, so tasks encode its chunks and the driver takes them");
    }
    if (tiles == null) {
      throw new IllegalArgumentException(
          "the plan for %s covers %s, not '%s'".formatted(name, paths(), variable));
    }
    return tiles;
  }

  private Set<String> paths() {
    var paths = new TreeSet<>(variables.keySet());
    paths.addAll(filtered.keySet());
    return paths;
  }

  @Override
  public String toString() {
    return "plan to write " + paths() + " of " + name;
  }
}
