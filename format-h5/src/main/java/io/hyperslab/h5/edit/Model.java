package io.hyperslab.h5.edit;

import static java.util.Objects.requireNonNull;

import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.h5.disk.Source;
import io.hyperslab.h5.encode.Table;
import io.hyperslab.h5.message.LinkMessage;
import io.hyperslab.h5.message.NetCdfNames;
import io.hyperslab.h5.object.H5Object;
import io.hyperslab.h5.object.Hierarchy;
import io.hyperslab.h5.view.Conventions;
import io.hyperslab.h5.view.OpenVariable;
import io.hyperslab.h5.view.Snapshot;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Node;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.StoredForm;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A writable file's names: the objects that have been used or changed, laid over the reader's view
 * of the file as it was opened. That view stays true while commits rewrite the file, since whatever
 * is about to change is first kept in memory. Look-ups may come from any thread.
 */
final class Model {
  /** Above every address. */
  private static final long FIRST_NEW_ID = 1L << 62;

  final GroupNode root;
  final Conventions view;
  final boolean netCdf;
  final String fileName;

  /** Whether we created the file, and so know that only counted links lead to its objects. */
  final boolean isOwn;

  /** Where address 0 lies in the file: the size of the user block. */
  final long baseBytes;

  /** The file's address space, from which nothing may be read: it gives types their sizes. */
  final Source source;

  private final Map<Long, ObjectNode> referenced = new ConcurrentHashMap<>();
  private final boolean isClassic;
  private final @Nullable Snapshot base;
  private final Map<String, ObjectNode> byPath = new ConcurrentHashMap<>();
  private final Map<Long, ObjectNode> adopted = new HashMap<>();
  private final Changes changes = new Changes();
  private volatile int renames;
  private long lastId = FIRST_NEW_ID;

  /**
   * Starts a new file. A plain one whose root states its listing is modelled on another writer's,
   * and is then treated as that is.
   */
  Model(boolean netCdf, String fileName, Source source, Schema schema) {
    this.netCdf = netCdf;
    this.fileName = fileName;
    this.source = source;
    StoredForm form = schema.storedForm(Group.ROOT.path()).orElse(null);
    isOwn = netCdf || form == null || form.linkOrder().isEmpty();
    view = netCdf ? Conventions.NETCDF4 : isOwn ? Conventions.OWN : Conventions.HDF5;
    baseBytes = source.baseBytes();
    isClassic = netCdf && schema.isClassicModel();
    base = null;
    root = new GroupNode(this, null, Group.ROOT, form);
    touch(root);
  }

  /** Starts with nothing read but the root group's header. */
  Model(Hierarchy file, String fileName) throws IOException {
    this.fileName = fileName;
    source = file.source();
    view = Conventions.of(file);
    netCdf = view == Conventions.NETCDF4;
    isOwn = Conventions.isOwn(file);
    baseBytes = file.superblock().baseBytes();
    isClassic = netCdf && file.root().attributes().find(NetCdfNames.CLASSIC_MODEL) != null;
    base = new Snapshot(file, view);
    root = new GroupNode(this, null, file.root(), "/", "");
    adopted.put(root.id, root);
  }

  /** Returns the file as it was opened; a new file has none. */
  Snapshot base() {
    return requireNonNull(base);
  }

  /** Tells whether a netCDF-4 file keeps to the classic model. */
  boolean isClassic() {
    return isClassic;
  }

  long newId() {
    return ++lastId;
  }

  /** Returns a number that changes whenever any path may have. */
  int renames() {
    return renames;
  }

  /** Notes that names have changed or gone. */
  synchronized void forgetPaths() {
    byPath.clear();
    renames++;
  }

  /** Returns a name as it would be stored. */
  String stored(String name) {
    return netCdf ? Names.normalized(name) : name;
  }

  /** Returns a link's name without its disguise. */
  String shown(String linkName) {
    String prefix = NetCdfNames.NON_COORDINATE;
    boolean isDisguised =
        netCdf && linkName.startsWith(prefix) && linkName.length() > prefix.length();
    return isDisguised ? linkName.substring(prefix.length()) : linkName;
  }

  /** Looks up a group, variable or named type, following soft links. */
  @Nullable ObjectNode find(String path) throws IOException {
    ObjectNode found = byPath.get(path);
    if (found == null) {
      found = resolve(path);
      String normal = found == null ? stored(path) : path;
      found = normal.equals(path) ? found : resolve(normal);
      if (found != null) {
        byPath.put(path, found);
      }
    }
    return found;
  }

  /** Returns what users see at a path. */
  @Nullable Node describe(String path) throws IOException {
    ObjectNode found = find(path);
    if (found == null || found instanceof TypeNode) {
      return null;
    }
    Node own = found.node();
    return own.path().equals(path) || own.path().equals(stored(path)) ? own : found.describe(path);
  }

  private synchronized @Nullable ObjectNode resolve(String path) throws IOException {
    int slash = path.lastIndexOf('/');
    ObjectNode at = slash > 0 ? byPath.get(path.substring(0, slash)) : null;
    var steps = new ArrayDeque<String>();
    Hierarchy.pushSteps(at == null ? path : path.substring(slash + 1), steps);
    at = at == null ? root : at;
    for (int softLinks = 0; !steps.isEmpty(); ) {
      String linkName = at instanceof GroupNode group ? group.linkNameOf(steps.pop()) : null;
      if (!(at instanceof GroupNode group) || linkName == null) {
        return null;
      }
      Table.Content link = group.link(linkName);
      if (link instanceof KeptLink kept && kept.link().kind() != LinkMessage.Kind.HARD) {
        Hierarchy.follow(source, path, kept.link(), ++softLinks, steps);
        at = kept.link().target().startsWith("/") ? root : at;
      } else {
        at = group.target(link);
        rehome(at, group, linkName);
      }
    }
    return at;
  }

  /** An object that lost the name that it went by takes another, once that is used. */
  private synchronized void rehome(@Nullable ObjectNode item, GroupNode group, String linkName) {
    if (item != null && (item.isUnlinked || item.isDeleted)) {
      for (GroupNode above = group; above != null; above = above.parent) {
        if (above.equals(item)) {
          return;
        }
      }
      item.isUnlinked = false;
      item.isDeleted = false;
      item.parent = group;
      item.linkName = linkName;
      item.name = shown(linkName);
      renames++;
    }
  }

  /** Returns the object that a stored hard link leads to. */
  synchronized @Nullable ObjectNode adopt(GroupNode parent, LinkMessage link) throws IOException {
    ObjectNode item = adopted.get(link.address());
    H5Object object = item == null ? base().file().object(link.address()) : null;
    if (object == null) {
      return item;
    }
    String origin = new Group(parent.origin).resolve(link.name());
    if (object.kind() == H5Object.Kind.GROUP) {
      item = new GroupNode(this, parent, object, origin, shown(link.name()));
    } else if (object.kind() == H5Object.Kind.TYPE) {
      item = new TypeNode(parent, object, origin, link.name());
    } else {
      OpenVariable open = base().describe(origin, object);
      var axes = new ArrayList<@Nullable DimensionNode>();
      for (Dimension axis : open.variable().dimensions()) {
        ObjectNode owner = axis.isAnonymous() ? null : adopt(axis.parent().path());
        axes.add(owner instanceof GroupNode group ? group.storedAxis(axis.name()) : null);
      }
      item = new DatasetNode(parent, object, open, axes, shown(link.name()));
    }
    item.linkName = link.name();
    // Loading a scale's own dimension has adopted it already.
    ObjectNode earlier = adopted.putIfAbsent(item.id, item);
    return earlier == null ? item : earlier;
  }

  /** Returns the object that had a path of hard links when the file was opened. */
  synchronized @Nullable ObjectNode adopt(String origin) throws IOException {
    var steps = new ArrayDeque<String>();
    Hierarchy.pushSteps(origin, steps);
    ObjectNode at = root;
    for (String step : steps) {
      if (!(at instanceof GroupNode group)) {
        return null;
      }
      LinkMessage link = requireNonNull(group.stored).link(step);
      at = link == null ? null : adopt(group, link);
    }
    return at;
  }

  @Nullable DimensionNode findAxis(String path) throws IOException {
    var place = new Group(path);
    if (!(find(place.parent().path()) instanceof GroupNode group)) {
      return null;
    }
    DimensionNode axis = group.axis(place.name());
    return axis == null ? group.axis(stored(place.name())) : axis;
  }

  ObjectNode item(String path) throws IOException {
    return requireNonNull(find(path), path);
  }

  GroupNode folder(Group group) throws IOException {
    return (GroupNode) item(group.path());
  }

  DatasetNode dataset(Variable variable) throws IOException {
    return (DatasetNode) item(variable.path());
  }

  DimensionNode axis(Dimension dimension) throws IOException {
    return requireNonNull(findAxis(dimension.path()), dimension.path());
  }

  /** Notes the address by which elements refer to an object. */
  void refer(long address, ObjectNode target) {
    referenced.put(address, target);
  }

  /** Returns a path of the object that elements refer to by an address, or "" if it has none. */
  synchronized String pathOf(long address) throws IOException {
    ObjectNode known = referenced.getOrDefault(address, adopted.get(address));
    if (known != null && !known.isUnlinked && !known.isDeleted) {
      return known.path();
    }
    return base == null || (known != null && known.isDeleted)
        ? ""
        : base.file().references().pathOf(address);
  }

  /** Adds a new object to its group, which must be prepared. */
  void link(ObjectNode item) {
    item.folder().put(item);
    touch(item);
  }

  /** Notes that the next commit must write an object's header, which must be prepared. */
  void touch(ObjectNode item) {
    changes.add(item);
    changes.revise();
  }

  /** As {@link #touch}, for a change that only appends elements. */
  void touchGrown(ObjectNode item) {
    changes.add(item);
  }

  /** Returns what the next commit has to write. */
  Changes changes() {
    return changes;
  }

  /** Returns the report that the file cannot take something. */
  UnsupportedFeatureException refusal(String what, String reason) {
    return new UnsupportedFeatureException(
        "%s: cannot write '%s' in %s: %s"
            .formatted(fileName, what, netCdf ? "netCDF-4" : "HDF5", reason));
  }

  /** As {@link #refusal(String, String)}, for a reason that an exception gives. */
  UnsupportedFeatureException refusal(String what, IOException cause) {
    String message = refusal(what, String.valueOf(cause.getMessage())).getMessage();
    return new UnsupportedFeatureException(String.valueOf(message), cause);
  }
}
