package io.hyperslab.h5.view;

import io.hyperslab.CorruptFileException;
import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.h5.disk.Source;
import io.hyperslab.h5.message.LinkMessage;
import io.hyperslab.h5.message.NetCdfNames;
import io.hyperslab.h5.object.H5Object;
import io.hyperslab.h5.object.Hierarchy;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Group;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Dimension scales, seen as netCDF's named dimensions. A variable sees those of its own group and
 * of the groups above, and in plain HDF5 those of any group. Each group is searched once, when
 * first needed. Any thread may call.
 */
public final class Dimensions {
  /** The datasets that have a dimension, under their stored paths, and the longest's length. */
  private static final class Usage {
    final Set<String> paths = new LinkedHashSet<>();
    long length;
  }

  private final Conventions view;
  private final Hierarchy file;
  private final Map<Group, GroupScales> scanned = new HashMap<>();
  private final Map<Group, Map<Dimension, Usage>> usages = new HashMap<>();

  Dimensions(Hierarchy file, Conventions view) {
    this.view = view;
    this.file = file;
  }

  /** Returns the dimensions that a group defines, in order. */
  public synchronized List<Scale> definedIn(Group group) throws IOException {
    GroupScales scales = view.hasDimensions() ? scales(group) : null;
    return scales == null ? List.of() : scales.inOrder();
  }

  /** Returns every scale in the file, in the order in which netCDF-C meets them. */
  public synchronized List<Scale> all() throws IOException {
    var all = new ArrayList<Scale>();
    for (GroupScales scales : below(Group.ROOT).values()) {
      all.addAll(scales.byName.values());
    }
    return all;
  }

  synchronized Optional<Dimension> find(String path) throws IOException {
    var place = new Group(path);
    GroupScales scales = scales(place.parent());
    return Optional.ofNullable(scales == null ? null : scales.byName.get(place.name()))
        .map(Scale::dimension);
  }

  /** Returns the dimension of a dataset's axis, unless it has none or one of another length. */
  synchronized @Nullable Dimension ofAxis(Group group, GroupScales.User user, int axis)
      throws IOException {
    ScaleMarks marks = user.marks();
    int rank = user.shape().rank();
    Scale scale = null;
    if (axis == 0 && marks.isScale()) {
      scale = nearest(group, scales -> scales.byName.get(user.name()));
    }
    if (scale == null && marks.axisIds().size() == rank) {
      scale = nearest(group, scales -> scales.byId.get(marks.axisIds().get(axis)));
    }
    if (!suits(scale, user, axis) && marks.axisScales().size() == rank) {
      scale = nearest(group, scales -> scales.byAddress.get(marks.scaleOf(axis)));
      scale = scale == null && view != Conventions.NETCDF4 ? anywhere(marks.scaleOf(axis)) : scale;
    }
    return scale != null && suits(scale, user, axis) ? scale.dimension() : null;
  }

  private @Nullable Scale anywhere(long address) throws IOException {
    String path = address == Source.UNDEFINED ? "" : file.references().pathOf(address);
    GroupScales scales = path.isEmpty() ? null : scales(new Group(path).parent());
    return scales == null ? null : scales.byAddress.get(address);
  }

  /**
   * Tells whether a dimension's variables have one length. In plain HDF5 those of a bare one, or of
   * another writer's, need not.
   */
  synchronized boolean binds(Dimension dimension) throws IOException {
    GroupScales scales = view == Conventions.NETCDF4 ? null : scales(dimension.parent());
    Scale scale = scales == null ? null : scales.byName.get(dimension.name());
    if (scale != null
        && view == Conventions.FOREIGN
        && !ScaleMarks.has(file.object(scale.link().address()), NetCdfNames.OWN_AXES, view)) {
      return false;
    }
    return scale == null || !scale.marks().isPlaceholder();
  }

  /** Returns a dimension's length: if it is unlimited, that of the longest dataset that has it. */
  public synchronized long length(Dimension dimension) throws IOException {
    return dimension.isUnlimited() ? usage(dimension).length : dimension.fixedLength().getAsLong();
  }

  /** Returns the stored paths of the datasets that have a dimension, its scale included. */
  public synchronized Set<String> users(Dimension dimension) throws IOException {
    return usage(dimension).paths;
  }

  private Usage usage(Dimension dimension) throws IOException {
    Group top = view == Conventions.NETCDF4 ? dimension.parent() : Group.ROOT;
    Map<Dimension, Usage> known = usages.get(top);
    if (known == null) {
      known = measure(top);
      usages.put(top, known);
    }
    return known.getOrDefault(dimension, new Usage());
  }

  private Map<Dimension, Usage> measure(Group top) throws IOException {
    var found = new HashMap<Dimension, Usage>();
    for (var group : below(top).entrySet()) {
      for (GroupScales.User user : group.getValue().users) {
        for (int axis = 0; axis < user.shape().rank(); axis++) {
          Dimension dimension = ofAxis(group.getKey(), user, axis);
          if (dimension != null) {
            Usage usage = found.computeIfAbsent(dimension, _ -> new Usage());
            usage.length = Math.max(usage.length, user.shape().length(axis));
            usage.paths.add(group.getKey().resolve(user.name()));
          }
        }
      }
    }
    return found;
  }

  /** Returns a group and all below it, each before its members, and these in order. */
  private Map<Group, GroupScales> below(Group top) throws IOException {
    var groups = new LinkedHashMap<Group, GroupScales>();
    var entered = new HashSet<>(List.of(file.root().address()));
    for (var waiting = new ArrayDeque<>(List.of(top)); !waiting.isEmpty(); ) {
      Group group = waiting.pop();
      GroupScales scales;
      try {
        scales = scales(group);
      } catch (CorruptFileException | UnsupportedFeatureException _) {
        continue; // None of its variables can be reached either.
      }
      if (scales != null) {
        groups.put(group, scales);
        for (LinkMessage link : scales.groups.reversed()) {
          if (entered.add(link.address())) {
            waiting.push(new Group(group.resolve(link.name())));
          }
        }
      }
    }
    return groups;
  }

  private static boolean suits(@Nullable Scale scale, GroupScales.User user, int axis) {
    return scale != null
        && (scale.dimension().isUnlimited() || scale.length() == user.shape().length(axis));
  }

  private @Nullable Scale nearest(Group from, Function<GroupScales, @Nullable Scale> lookup)
      throws IOException {
    for (Group group = from; ; group = group.parent()) {
      GroupScales scales = scales(group);
      Scale scale = scales == null ? null : lookup.apply(scales);
      if (scale != null || group.equals(Group.ROOT)) {
        return scale;
      }
    }
  }

  private @Nullable GroupScales scales(Group group) throws IOException {
    GroupScales scales = scanned.get(group);
    if (scales == null) {
      H5Object object = file.resolve(group.path());
      if (object != null && object.kind() == H5Object.Kind.GROUP) {
        scales = new GroupScales(file, view, group, object);
        scanned.put(group, scales);
      }
    }
    return scales;
  }
}
