package io.hyperslab.internal.arrays.format;

import io.hyperslab.pack.Region;
import io.hyperslab.schema.Values;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/**
 * One rank's handle on an open file of some format.
 *
 * <p>Independent calls may come from several threads at once. A collective call comes from one
 * thread while no other call runs, and must fail on every rank or none. The caller owns the {@link
 * OpenFile} and closes its storage.
 */
public interface Container extends Catalog {
  /** Reads regions, together with every other rank if {@code collective}. */
  void read(List<Access> accesses, boolean collective) throws IOException;

  /** Reads a region of a variable of any type onto the heap. Independent. */
  Values readValues(Variable variable, Region region) throws IOException;

  /** Moves a read-only file on to the writer's latest commit. Collective. */
  void refresh() throws IOException;

  /**
   * Returns where a variable's elements lie, if each has a fixed place: unfiltered, and allocated
   * for the whole current shape. Local.
   */
  Optional<Placement> placement(Variable variable) throws IOException;

  /** Returns the means to change the file; present exactly when the file is writable. */
  Optional<Editor> editor();
}
