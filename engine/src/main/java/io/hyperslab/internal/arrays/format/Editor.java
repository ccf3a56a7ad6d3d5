package io.hyperslab.internal.arrays.format;

import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Node;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Values;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.util.List;

/**
 * Changes a file, under the threading rules of {@link Container}. Every call is collective but an
 * independent write, and the ranks' arguments are known to agree wherever they must. What the
 * format cannot hold is an {@code UnsupportedFeatureException} that leaves the file as it was.
 */
public interface Editor {
  /**
   * Adds definitions. The caller has checked that the variables and dimensions are new, and that
   * all that they refer to exists. Groups that exist are kept; attributes replace their namesakes.
   */
  void define(Schema addition) throws IOException;

  /** Renames a variable or group within its group; the new name is free. */
  void rename(Node node, String name) throws IOException;

  /** Renames a dimension within its group; the new name is free. */
  void rename(Dimension dimension, String name) throws IOException;

  /** Renames an attribute that exists; the new name is free. */
  void renameAttribute(Node owner, String oldName, String name) throws IOException;

  /** Grows a variable to at least a shape that passes its own only on unlimited axes. */
  void extend(Variable variable, Shape shape) throws IOException;

  /**
   * Writes regions, later ones over earlier ones, growing unlimited axes as needed ({@link Growth}
   * helps). An independent write that grows an axis comes while no other call runs. With several
   * ranks, the format may refuse an independent write that grows, fills or filters, by an {@code
   * IllegalStateException} that says what to call instead, before it changes anything.
   */
  void write(List<Access> accesses, boolean collective) throws IOException;

  /**
   * Writes elements that have no {@code datatype()}, such as variable-length strings, growing as
   * {@link #write} does. Each rank brings its own region, which may be empty, of the same variable.
   */
  void writeValues(Variable variable, Region region, Values values) throws IOException;

  /**
   * Publishes all that any rank has defined and written. The caller has already made every rank
   * flush for its peers and meet. If {@code durable}, it has also forced every rank's data to disk,
   * and the format forces its own metadata, before and after it moves a pointer.
   */
  void commit(boolean durable) throws IOException;

  /** Gives the file its exact length. Called once, right after the last commit. */
  void trim() throws IOException;
}
