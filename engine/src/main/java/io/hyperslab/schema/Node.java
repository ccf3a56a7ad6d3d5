package io.hyperslab.schema;

import java.io.Serializable;

/** A group or a variable: something that has a path and can carry attributes. */
public sealed interface Node extends Serializable permits Group, Variable {
  /** Returns the path from the root, such as "/ocean/sst". */
  String path();

  /** Returns the last step of the path; the root's is empty. */
  default String name() {
    return Paths.name(path());
  }

  /** Returns the group that holds this node; the root's is the root. */
  default Group parent() {
    return Paths.parent(path());
  }
}
