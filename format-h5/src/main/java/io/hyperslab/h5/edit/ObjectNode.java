package io.hyperslab.h5.edit;

import static java.util.Objects.requireNonNull;

import io.hyperslab.h5.encode.Commit;
import io.hyperslab.h5.encode.HeaderWriter;
import io.hyperslab.h5.encode.MessageBodies;
import io.hyperslab.h5.encode.Table;
import io.hyperslab.schema.Node;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A group or dataset of a file that is being written. Every rank holds all of them. */
abstract sealed class ObjectNode implements Table.Content permits GroupNode, DatasetNode {
  final HeaderWriter header;
  final Table<StoredAttribute> attributes = new Table<>(false);

  /** Null for the root. */
  final @Nullable GroupNode parent;

  /** The name that users see. */
  String name;

  /** The name in the parent's links, which netCDF-4 sometimes disguises. */
  String linkName;

  /** Tells this object from the others, while the file is open. */
  long id;

  /** Whether the next commit must write the header. */
  boolean dirty;

  /** Whether the header may be rewritten; decided once, so that all ranks agree. */
  final boolean changeable;

  ObjectNode(@Nullable GroupNode parent, String name, HeaderWriter header) {
    this.parent = parent;
    this.name = name;
    this.linkName = name;
    this.header = header;
    changeable = header.isChangeable();
  }

  /** Returns the description that users see. */
  abstract Node node();

  /** Derives {@link #node} from the present names; the parent's must be up to date. */
  abstract void describe();

  /** Writes what the header points to, and adds the messages of this kind of object. */
  abstract void addMessages(Commit commit, boolean indexesOrder, List<HeaderWriter.Entry> messages)
      throws IOException;

  final String path() {
    return node().path();
  }

  /** Returns the group that holds anything but the root. */
  final GroupNode folder() {
    return requireNonNull(parent);
  }

  final int depth() {
    int depth = 0;
    for (GroupNode above = parent; above != null; above = above.parent) {
      depth++;
    }
    return depth;
  }

  final void save(Commit commit, boolean indexesOrder) throws IOException {
    var messages = new ArrayList<HeaderWriter.Entry>();
    addMessages(commit, indexesOrder, messages);
    attributes.save(commit, indexesOrder, messages);
    header.write(commit, stage(), messages, indexesOrder);
  }

  /**
   * Orders the rewrites. Groups come outermost first, so that a dimension appears before its users;
   * and scales last, so that a time appears only when its record is whole.
   */
  private int stage() {
    if (this instanceof DatasetNode dataset) {
      return dataset.isScale() ? Integer.MAX_VALUE : Commit.HEADERS;
    }
    return Commit.HEADERS + 1 + depth();
  }

  @Override
  public final byte[] message(Commit commit, String storedName, long order) {
    return MessageBodies.link(storedName, order, header.address(commit));
  }
}
