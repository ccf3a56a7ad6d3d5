package io.hyperslab.h5.edit;

import static java.util.Objects.requireNonNull;

import io.hyperslab.h5.encode.Commit;
import io.hyperslab.h5.encode.HeaderWriter;
import io.hyperslab.h5.object.H5Object;
import io.hyperslab.h5.value.ValueTypes;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Node;
import io.hyperslab.schema.StoredForm;
import io.hyperslab.schema.ValueType;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A named type. Users see no node for it; a {@link Group} only carries its path. */
final class TypeNode extends ObjectNode {
  private final @Nullable ElementType type;

  TypeNode(GroupNode parent, String path, ElementType type, @Nullable StoredForm form) {
    super(parent.model, parent, new Group(path), form);
    this.type = type;
  }

  TypeNode(GroupNode parent, H5Object stored, String origin, String name) {
    super(parent.model, parent, stored, origin, name);
    type = null;
  }

  /** Returns what users see. */
  ValueType shown() throws IOException {
    return ValueTypes.of(type == null ? requireNonNull(stored).datatype() : type.parsed());
  }

  /** Returns the type of a dataset or attribute that shares this one, and readies this for it. */
  ElementType shared() throws IOException {
    prepare();
    return ElementType.of(
        model, type == null ? requireNonNull(stored).datatypeBytes() : type.message(), this);
  }

  @Override
  Node describe(String path) {
    return new Group(path);
  }

  @Override
  void addMessages(Commit commit, List<HeaderWriter.Entry> messages) {
    if (type != null) {
      messages.add(type.entry(commit));
    }
  }

  @Override
  boolean replaces(int messageType) {
    return false;
  }

  @Override
  void freeContents(Commit commit) {
    // It points to nothing.
  }
}
