package io.hyperslab.internal.arrays.format;

import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Format;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Link;
import io.hyperslab.schema.Node;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.StoredForm;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Values;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.function.BiConsumer;

/**
 * What an open file holds, uncommitted definitions included. Every call is local, may come from
 * several threads at once, and takes absolute paths and nodes that this catalog returned.
 */
public interface Catalog {
  /** Returns the file's format. */
  Format format();

  /** Looks up a path, following soft links. Called for every transfer, so it must be quick. */
  Optional<Node> find(String path) throws IOException;

  /** Returns a group's names, in creation order where the file keeps it; named types left out. */
  List<Link> links(Group group) throws IOException;

  /** Returns the object id that a hard link to the root group would have, if one can exist. */
  default long rootId() {
    return -1;
  }

  /** Returns the named dimensions that a group defines, in order. */
  List<Dimension> dimensions(Group group) throws IOException;

  /** Looks up a named dimension. */
  Optional<Dimension> dimension(String path) throws IOException;

  /** Returns the named (committed or user-defined) types that a group defines. */
  SequencedMap<String, ValueType> types(Group group) throws IOException;

  /** Returns a node's attributes in order, less those that are the format's own bookkeeping. */
  List<Attribute> attributes(Node owner) throws IOException;

  /** Looks up one of those attributes, without decoding the others. */
  Optional<Attribute> attribute(Node owner, String name) throws IOException;

  /** Returns the attributes that netCDF-C makes up to state storage. Only a reader is asked. */
  default List<Attribute> specialAttributes(Node owner) throws IOException {
    return List.of();
  }

  /** Returns a variable's current shape. Called for every transfer, so it must be quick. */
  Shape shape(Variable variable) throws IOException;

  /** Returns the current length of a named dimension. */
  long length(Dimension dimension) throws IOException;

  /**
   * Returns the one value that marks a variable's unwritten elements: its own, or else netCDF's
   * default for the type. Empty for a plain HDF5 dataset that sets none.
   */
  Optional<Values> fillValue(Variable variable) throws IOException;

  /** Returns the bytes of metadata: the classic header's size, less the room after it. */
  long headerBytes();

  /** Returns the values in effect of the driver's own hints. */
  Map<String, String> hints();

  /** Tells whether a netCDF-4 file keeps to the classic model. */
  default boolean isClassicModel() throws IOException {
    return false;
  }

  /** Returns how a variable is stored. */
  default StoredForm storedForm(Variable variable) throws IOException {
    return StoredForm.defaults();
  }

  /**
   * Returns every definition with its stored form, unless the other calls tell all that there is.
   *
   * @param leftOut hears the path of each thing that no schema can state, and why
   */
  default Optional<Schema> exactSchema(BiConsumer<String, String> leftOut) throws IOException {
    return Optional.empty();
  }
}
