package io.hyperslab.h5.edit;

import static java.util.Objects.requireNonNull;

import io.hyperslab.CorruptFileException;
import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.h5.encode.Commit;
import io.hyperslab.h5.encode.HeaderWriter;
import io.hyperslab.h5.encode.Table;
import io.hyperslab.h5.message.HeaderMessage;
import io.hyperslab.h5.message.LinkMessage;
import io.hyperslab.h5.message.NetCdfNames;
import io.hyperslab.h5.object.H5Object;
import io.hyperslab.h5.view.Dimensions;
import io.hyperslab.h5.view.Scale;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Link;
import io.hyperslab.schema.StoredForm;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;

/**
 * A group. Each of its links is an {@link ObjectNode} or a {@link KeptLink}. An old-style group
 * whose links change gets link messages, as it would in the HDF5 library.
 */
final class GroupNode extends ObjectNode {
  private static final byte[] DEFAULT_GROUP_INFO = {0, 0};

  private @Nullable Table<Table.Content> links;
  private @Nullable List<DimensionNode> axes;
  private final Map<String, DimensionNode> axesByName = new HashMap<>(0);
  private final Map<String, DimensionNode> axesByOrigin = new HashMap<>(0);

  GroupNode(Model model, @Nullable GroupNode parent, Group group, @Nullable StoredForm form) {
    super(model, parent, group, form);
    StoredForm.ListOrder listing = form == null ? null : form.linkOrder().orElse(null);
    links =
        listing == null
            ? new Table<>(true, true, model.netCdf)
            : new Table<>(
                true,
                listing != StoredForm.ListOrder.BY_NAME,
                listing == StoredForm.ListOrder.INDEXED);
    axes = new ArrayList<>(0);
  }

  GroupNode(Model model, @Nullable GroupNode parent, H5Object stored, String origin, String name) {
    super(model, parent, stored, origin, name);
  }

  @Override
  Group node() {
    return (Group) super.node();
  }

  @Override
  Group describe(String path) {
    return new Group(path);
  }

  /** Returns the link of a stored name. */
  Table.@Nullable Content link(String storedName) throws IOException {
    if (links != null) {
      return links.get(storedName);
    }
    LinkMessage found = requireNonNull(stored).link(storedName);
    return found == null ? null : new KeptLink(found, null);
  }

  /** Returns the object that one of this group's links leads to, if it is a hard link. */
  @Nullable ObjectNode target(Table.@Nullable Content link) throws IOException {
    if (link instanceof KeptLink kept) {
      return kept.link().kind() == LinkMessage.Kind.HARD ? model.adopt(this, kept.link()) : null;
    }
    return (ObjectNode) link;
  }

  /** Returns the stored name of the link that users know by a name. Bare dimensions have none. */
  @Nullable String linkNameOf(String shown) throws IOException {
    Table.Content link = link(shown);
    if (link != null && !(target(link) instanceof DatasetNode dataset && dataset.isPlaceholder)) {
      return shown;
    }
    String disguised = model.netCdf ? NetCdfNames.NON_COORDINATE.concat(shown) : null;
    return disguised != null && link(disguised) != null ? disguised : null;
  }

  /** Returns the names that users see, under the path by which they reached the group. */
  List<Link> list(Group group) throws IOException {
    var listed = new ArrayList<Link>();
    if (links == null) {
      for (Link link : model.base().links(new Group(origin))) {
        listed.add(moved(link, group.resolve(link.name())));
      }
      return listed;
    }
    for (Table.Row<Table.Content> row : links.rows()) {
      String path = group.resolve(model.shown(row.name()));
      if (row.content() instanceof KeptLink kept && kept.stored() == null) {
        Link.Kind kind =
            kept.link().kind() == LinkMessage.Kind.SOFT ? Link.Kind.SOFT : Link.Kind.EXTERNAL;
        listed.add(new Link(path, kind, -1, kept.link().target()));
      } else if (row.content() instanceof KeptLink kept) {
        Link link = model.base().link(new Group(origin), requireNonNull(stored), kept.link());
        if (link != null) {
          listed.add(moved(link, path));
        }
      } else if (row.content() instanceof GroupNode member) {
        listed.add(new Link(path, Link.Kind.GROUP, member.id, ""));
      } else if (row.content() instanceof DatasetNode member && !member.isPlaceholder) {
        listed.add(new Link(path, Link.Kind.VARIABLE, member.id, ""));
      }
    }
    return listed;
  }

  /** Returns the named types that can be read, in order. */
  SequencedMap<String, TypeNode> types() throws IOException {
    var all = new LinkedHashMap<String, Table.Content>();
    if (links == null) {
      for (LinkMessage link : requireNonNull(stored).links().list()) {
        all.put(link.name(), new KeptLink(link, null));
      }
    } else {
      links.rows().forEach(row -> all.put(row.name(), row.content()));
    }
    var types = new LinkedHashMap<String, TypeNode>();
    for (var link : all.entrySet()) {
      try {
        if (target(link.getValue()) instanceof TypeNode type) {
          type.shown();
          types.put(link.getKey(), type);
        }
      } catch (CorruptFileException | UnsupportedFeatureException _) {
        // Its link is listed as unreadable.
      }
    }
    return types;
  }

  private static Link moved(Link link, String path) {
    return new Link(path, link.kind(), link.objectId(), link.detail());
  }

  /** Readies the links for a change, or refuses. */
  Table<Table.Content> prepareLinks() throws IOException {
    if (links == null) {
      prepare();
      H5Object object = requireNonNull(stored);
      try {
        links =
            Table.load(object.source(), object.header(), true, object.freezeLinks(), KeptLink::of);
      } catch (CorruptFileException | UnsupportedFeatureException e) {
        throw model.refusal(path(), e);
      }
    }
    return links;
  }

  /** Adds a link to a new member, or has the next commit write a member's link again. */
  void put(ObjectNode member) {
    requireNonNull(links).put(member.linkName, member);
    model.touch(this);
  }

  /** Adds a soft or external link, or a further name of a prepared object. */
  void alias(String storedName, Table.Content link) {
    requireNonNull(links).put(storedName, link);
    model.touch(this);
    if (link instanceof ObjectNode target) {
      target.header().link();
      model.touch(target);
    }
  }

  /** Gives a hard or soft link another stored name. */
  void relink(String oldName, String newName) throws IOException {
    if (oldName.equals(newName)) {
      return;
    }
    Table.Content link = requireNonNull(link(oldName));
    ObjectNode member = target(link);
    requireNonNull(links)
        .rename(
            oldName,
            newName,
            member == null ? new KeptLink(((KeptLink) link).link(), null) : member);
    if (member != null && member.isNamed(this, oldName)) {
      member.linkName = newName;
    }
    model.touch(this);
  }

  void unlink(String storedName) throws IOException {
    ObjectNode member = target(link(storedName));
    if (member != null && member.isNamed(this, storedName)) {
      member.isUnlinked = true;
    }
    requireNonNull(links).remove(storedName);
    model.touch(this);
  }

  /** Returns the dimensions that this group defines, in order. */
  List<DimensionNode> axes() throws IOException {
    synchronized (model) {
      if (axes == null) {
        loadAxes();
      }
      return requireNonNull(axes);
    }
  }

  private void loadAxes() throws IOException {
    Dimensions dimensions = model.base().dimensions();
    List<Scale> scales = dimensions.definedIn(new Group(origin));
    var loaded = new ArrayList<DimensionNode>();
    for (Scale scale : scales) {
      var axis = new DimensionNode(this, scale, dimensions.length(scale.dimension()));
      loaded.add(axis);
      axesByName.put(axis.name, axis);
      axesByOrigin.put(axis.name, axis);
    }
    // A scale is among its own dimension's users, so all must be here before any is adopted.
    axes = loaded;
    for (int i = 0; i < scales.size(); i++) {
      loaded.get(i).scale = (DatasetNode) model.adopt(this, scales.get(i).link());
    }
  }

  @Nullable DimensionNode axis(String axisName) throws IOException {
    return axes().isEmpty() ? null : axesByName.get(axisName);
  }

  /** Returns the dimension that had a name when the file was opened. */
  @Nullable DimensionNode storedAxis(String axisName) throws IOException {
    return axes().isEmpty() ? null : axesByOrigin.get(axisName);
  }

  void add(DimensionNode axis) throws IOException {
    axes().add(axis);
    axesByName.put(axis.name, axis);
  }

  void rename(DimensionNode axis, String axisName) {
    axesByName.remove(axis.name);
    axis.name = axisName;
    axesByName.put(axisName, axis);
  }

  private boolean savesLinks() {
    return links != null && (stored == null || links.isChanged());
  }

  @Override
  void addMessages(Commit commit, List<HeaderWriter.Entry> messages) throws IOException {
    if (savesLinks()) {
      if (stored == null || stored.header().find(HeaderMessage.GROUP_INFO) == null) {
        messages.add(new HeaderWriter.Entry(HeaderMessage.GROUP_INFO, DEFAULT_GROUP_INFO));
      }
      requireNonNull(links).save(commit, header(), messages);
    }
  }

  @Override
  boolean replaces(int type) {
    return savesLinks()
        && (type == HeaderMessage.LINK
            || type == HeaderMessage.LINK_INFO
            || type == HeaderMessage.SYMBOL_TABLE);
  }

  @Override
  void freeContents(Commit commit) {
    requireNonNull(links).free(commit);
  }
}
