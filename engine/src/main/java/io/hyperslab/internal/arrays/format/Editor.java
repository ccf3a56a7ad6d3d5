package io.hyperslab.internal.arrays.format;

import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Node;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Values;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.util.Map;

/**
 * Changes a file, under the threading rules of {@link Container}.
 *
 * <p>A call that takes {@link Stages} is made by every rank, and only plans: it checks, and leaves
 * every change to its stages, which run if the ranks' arguments agree and none has objected. What
 * the format cannot hold is an {@code UnsupportedFeatureException} that leaves the file as it was.
 */
public interface Editor {
  /**
   * Adds definitions. The caller has checked that the variables and dimensions are new, and that
   * all that they refer to exists. Groups that exist are kept; attributes replace their namesakes.
   */
  void define(Schema addition, Stages stages) throws IOException;

  /** Renames a variable or group within its group; the new name is free. */
  void rename(Node node, String name, Stages stages) throws IOException;

  /** Renames a dimension within its group; the new name is free. */
  void rename(Dimension dimension, String name, Stages stages) throws IOException;

  /** Renames an attribute that exists; the new name is free. */
  void renameAttribute(Node owner, String oldName, String name, Stages stages) throws IOException;

  /**
   * Deletes the name of a variable or group that is not the root, and all that only it leads to.
   */
  void delete(Node node, Stages stages) throws IOException;

  /** Deletes an attribute that exists. */
  void deleteAttribute(Node owner, String name, Stages stages) throws IOException;

  /**
   * Cuts a variable, and those that grow with it, to at most a shape that falls short of its own
   * only on unlimited axes. The ranks have agreed on the present shapes.
   */
  void truncate(Variable variable, Shape shape, Stages stages) throws IOException;

  /**
   * As {@link #truncate(Variable, Shape, Stages)}, for all of an unlimited dimension's variables.
   */
  void truncate(Dimension dimension, long length, Stages stages) throws IOException;

  /**
   * Gives variables at least these shapes, which pass their own only on unlimited axes, and fills
   * what is new. The ranks have agreed on the shapes, so planning must not fail on some alone.
   *
   * @param coming a box of some of them that this rank is about to write, and so need not fill
   */
  void grow(Map<Variable, Shape> shapes, Map<Variable, Region> coming, Stages stages)
      throws IOException;

  /** Tells whether growing may have to read the file, which can fail on one rank alone. */
  default boolean readsToGrow() {
    return false;
  }

  /** Reads all that a {@link #grow} to these shapes will need, before the vote on it. Local. */
  default void prepareGrowth(Map<Variable, Shape> shapes) throws IOException {}

  /**
   * Grows variables on one of several ranks, which the others hear of through a later {@link
   * #grow}. Local, while no other call runs.
   *
   * @throws IllegalStateException if that cannot be, saying what to call instead
   */
  void growAlone(Map<Variable, Shape> shapes) throws IOException;

  /** Tells whether a variable may have to pass through {@link #grow} before it is written. */
  default boolean lacksSpace(Variable variable) throws IOException {
    return false;
  }

  /** Tells whether a box of such a variable must, as it is about to be written. */
  default boolean lacksSpace(Variable variable, Region box) throws IOException {
    return true;
  }

  /** Tells whether a variable is written in whole chunks, through {@link #chunks}. Local. */
  default boolean isFiltered(Variable variable) throws IOException {
    return false;
  }

  /**
   * Returns where a variable's elements lie, for writing. Unfiltered tiles are all plain. Local.
   */
  TileMap tilesToWrite(Variable variable) throws IOException;

  /** Returns the taker of a filtered variable's chunks. Local. */
  default ChunkSink chunks(Variable variable) throws IOException {
    throw new IllegalArgumentException(variable + " has no filters");
  }

  /**
   * Stores what elements of no fixed size point to, such as strings. Each rank brings its own.
   *
   * @param elements gets this rank's elements as they are to be stored
   */
  default void storeValues(
      Variable variable, Values values, long count, Stages.Receiver<byte[]> elements, Stages stages)
      throws IOException {
    throw new IllegalArgumentException(variable + " has elements of a fixed size");
  }

  /** Returns how long the file will be once all so far is committed. Local. */
  long endBytes();

  /**
   * Publishes all that any rank has defined and written, and makes the file reach {@link
   * #endBytes}. The stages run once every rank has flushed for its peers. If {@code durable}, they
   * have also forced their data to disk, and the format forces its own, before and after it moves a
   * pointer. Planning follows the vote, and so must not fail.
   */
  void commit(boolean durable, Stages stages) throws IOException;

  /** Undoes what uncommitted writes left within the last commit. The editor is then dropped. */
  default void abort(Stages stages) throws IOException {}

  /** Gives the file its exact length. Called once, right after the last commit. */
  void trim(Stages stages) throws IOException;
}
