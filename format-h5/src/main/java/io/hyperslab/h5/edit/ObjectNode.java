package io.hyperslab.h5.edit;

import static io.hyperslab.h5.disk.Source.UNDEFINED;
import static java.util.Objects.requireNonNull;

import io.hyperslab.CorruptFileException;
import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.h5.encode.Commit;
import io.hyperslab.h5.encode.HeaderWriter;
import io.hyperslab.h5.encode.MessageBodies;
import io.hyperslab.h5.encode.Table;
import io.hyperslab.h5.message.HeaderMessage;
import io.hyperslab.h5.message.NamedMessage;
import io.hyperslab.h5.object.H5Object;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Node;
import io.hyperslab.schema.StoredForm;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A group, dataset or named type of a file that is being written: a new one, or a stored one with
 * what has changed in it. A stored one's parts are loaded by the {@code prepare} methods, which
 * come before any change and may refuse it. The parts that are never loaded stay in the header as
 * bytes.
 */
abstract sealed class ObjectNode implements Table.Content permits GroupNode, DatasetNode, TypeNode {
  final Model model;

  /** The object as it was when the file was opened; null if it is newer. */
  final @Nullable H5Object stored;

  /** The stored path by which it was first reached; empty if it is new. */
  final String origin;

  /** Tells this object from the others, on every rank. A stored one's is its address. */
  final long id;

  /** Null for the root. An object that has several names goes by the first that was used. */
  @Nullable GroupNode parent;

  /** The name that users see. */
  String name;

  /** The name in the parent's links, which is sometimes a disguise. */
  String linkName;

  /** Whether the next commit must write the header. */
  boolean dirty;

  /** Whether {@link #linkName} has been deleted. */
  boolean isUnlinked;

  /** Whether no name is left. */
  boolean isDeleted;

  /** A copy of the header, to which links lead while the header itself is rewritten. */
  long standIn = UNDEFINED;

  private @Nullable HeaderWriter header;
  private @Nullable Table<StoredAttribute> attributes;
  private volatile @Nullable Node description;
  private volatile int describedAt;

  /** Starts a new object. */
  ObjectNode(Model model, @Nullable GroupNode parent, Node node, @Nullable StoredForm form) {
    this(model, parent, null, "", node.name());
    StoredForm.ListOrder listing = form == null ? null : form.attributeOrder().orElse(null);
    boolean tracks = listing == null || listing != StoredForm.ListOrder.BY_NAME;
    boolean indexes = listing == null ? model.netCdf : listing == StoredForm.ListOrder.INDEXED;
    header =
        parent == null ? HeaderWriter.root(tracks, indexes) : new HeaderWriter(tracks, indexes);
    attributes = new Table<>(false, tracks, indexes);
    if (!tracks) {
      attributes.preferHeader();
    }
    description = node;
    describedAt = model.renames();
  }

  /** Stands for a stored object. */
  ObjectNode(
      Model model,
      @Nullable GroupNode parent,
      @Nullable H5Object stored,
      String origin,
      String name) {
    this.model = model;
    this.parent = parent;
    this.stored = stored;
    this.origin = origin;
    this.name = name;
    linkName = name;
    id = stored == null ? model.newId() : stored.address();
  }

  /** Returns the description that users see. */
  Node node() {
    int renames = model.renames();
    Node known = describedAt == renames ? description : null;
    if (known == null) {
      var steps = new ArrayDeque<String>();
      for (ObjectNode step = this; step.parent != null; step = step.parent) {
        steps.push(step.name);
      }
      known = describe("/" + String.join("/", steps));
      description = known;
      describedAt = renames;
    }
    return known;
  }

  /** Returns the description that users see under one of the object's paths. */
  abstract Node describe(String path);

  /** Writes what the header points to, and adds the messages that differ from the stored ones. */
  abstract void addMessages(Commit commit, List<HeaderWriter.Entry> messages) throws IOException;

  /** Tells whether {@link #addMessages} outdates the stored messages of a type. */
  abstract boolean replaces(int messageType);

  /** Gives up what the header points to, but for attributes. */
  abstract void freeContents(Commit commit) throws IOException;

  final String path() {
    return node().path();
  }

  /** Returns the group that holds anything but the root. */
  final GroupNode folder() {
    return requireNonNull(parent);
  }

  /** Tells whether a link is the one that the object goes by. */
  final boolean isNamed(GroupNode group, String storedName) {
    return group.equals(parent) && linkName.equals(storedName) && !isUnlinked;
  }

  final int depth() {
    int depth = 0;
    for (GroupNode above = parent; above != null; above = above.parent) {
      depth++;
    }
    return depth;
  }

  /** Readies the header for a change, or refuses. */
  final synchronized void prepare() throws IOException {
    if (header == null) {
      H5Object object = requireNonNull(stored);
      var loaded = HeaderWriter.of(object.source(), object.header());
      String obstacle = loaded.obstacle();
      if (obstacle != null) {
        throw model.refusal(path(), obstacle);
      }
      model.base().file().pin(object);
      header = loaded;
    }
  }

  /** Returns the header, which must be prepared. */
  final HeaderWriter header() {
    return requireNonNull(header);
  }

  /** Readies the attributes for a change, or refuses. */
  final Table<StoredAttribute> prepareAttributes() throws IOException {
    if (attributes == null) {
      prepare();
      H5Object object = requireNonNull(stored);
      try {
        List<NamedMessage> messages = object.attributes().freeze();
        Predicate<String> hidden = model.base().hidden(object);
        attributes =
            Table.load(
                object.source(),
                object.header(),
                false,
                messages,
                message -> StoredAttribute.kept(message, hidden.test(message.name())));
      } catch (CorruptFileException | UnsupportedFeatureException e) {
        throw model.refusal(path(), e);
      }
    }
    return attributes;
  }

  /** Returns the attributes, which must be prepared. */
  final Table<StoredAttribute> attributes() {
    return requireNonNull(attributes);
  }

  /** Returns the attributes that users see. */
  final List<Attribute> visibleAttributes() throws IOException {
    if (attributes == null) {
      return model.base().attributes(requireNonNull(stored));
    }
    var visible = new ArrayList<Attribute>();
    for (Table.Row<StoredAttribute> row : attributes.rows()) {
      if (!row.content().isHidden) {
        visible.add(row.content().value(this));
      }
    }
    return visible;
  }

  final Optional<Attribute> visibleAttribute(String name) throws IOException {
    if (attributes == null) {
      return model.base().attribute(requireNonNull(stored), name);
    }
    StoredAttribute found = attributes.get(name);
    return found == null || found.isHidden ? Optional.empty() : Optional.of(found.value(this));
  }

  /** Writes all but the first block of the header, and returns that. */
  final byte[] encode(Commit commit) throws IOException {
    var messages = new ArrayList<HeaderWriter.Entry>();
    addMessages(commit, messages);
    boolean savesAttributes = attributes != null && attributes.isChanged();
    for (HeaderWriter.Entry kept : header().stored()) {
      boolean isAttribute =
          kept.type() == HeaderMessage.ATTRIBUTE || kept.type() == HeaderMessage.ATTRIBUTE_INFO;
      if (isAttribute ? !savesAttributes : !replaces(kept.type())) {
        messages.add(kept);
      }
    }
    if (savesAttributes) {
      attributes().save(commit, header(), messages);
    }
    return header().encode(commit, messages);
  }

  /** Gives up all that the object has in the file. Every part must be prepared. */
  final void free(Commit commit) throws IOException {
    freeContents(commit);
    attributes().free(commit);
    header().free(commit);
  }

  final long address(Commit commit) {
    return stored == null ? header().address(commit) : stored.address();
  }

  @Override
  public final byte[] message(Commit commit, String storedName, long order) {
    return MessageBodies.link(storedName, order, standIn == UNDEFINED ? address(commit) : standIn);
  }
}
