package io.hyperslab.h5.view;

import io.hyperslab.CorruptFileException;
import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.h5.message.LinkMessage;
import io.hyperslab.h5.object.H5Object;
import io.hyperslab.h5.object.Hierarchy;
import io.hyperslab.h5.view.GroupScales.Scale;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Group;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Dimension scales, seen as netCDF's named dimensions. A variable sees those of its own group and
 * of the groups above. Each group is searched once, when first needed. Any thread may call.
 */
final class Dimensions {
  private final Hierarchy file;
  private final Map<Group, GroupScales> scanned = new HashMap<>();
  private final Map<Group, Map<Dimension, Long>> lengths = new HashMap<>();

  Dimensions(Hierarchy file) {
    this.file = file;
  }

  synchronized List<Dimension> definedIn(Group group) throws IOException {
    GroupScales scales = scales(group);
    return scales == null ? List.of() : scales.inOrder().stream().map(Scale::dimension).toList();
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
      scale = nearest(group, scales -> scales.byAddress.get(marks.axisScales().get(axis)));
    }
    return scale != null && suits(scale, user, axis) ? scale.dimension() : null;
  }

  /** An unlimited dimension is as long as the longest dataset that uses it. */
  synchronized long length(Dimension dimension) throws IOException {
    if (!dimension.isUnlimited()) {
      return dimension.fixedLength().getAsLong();
    }
    Map<Dimension, Long> known = lengths.get(dimension.parent());
    if (known == null) {
      known = measure(dimension.parent());
      lengths.put(dimension.parent(), known);
    }
    return known.getOrDefault(dimension, 0L);
  }

  private Map<Dimension, Long> measure(Group top) throws IOException {
    var longest = new HashMap<Dimension, Long>();
    var entered = new HashSet<>(List.of(file.root().address()));
    for (var waiting = new ArrayDeque<>(List.of(top)); !waiting.isEmpty(); ) {
      Group group = waiting.pop();
      GroupScales scales;
      try {
        scales = scales(group);
      } catch (CorruptFileException | UnsupportedFeatureException _) {
        continue; // None of its variables can be reached either.
      }
      if (scales == null) {
        continue;
      }
      for (GroupScales.User user : scales.users) {
        for (int axis = 0; axis < user.shape().rank(); axis++) {
          Dimension dimension = ofAxis(group, user, axis);
          if (dimension != null && dimension.isUnlimited()) {
            longest.merge(dimension, user.shape().length(axis), Math::max);
          }
        }
      }
      for (LinkMessage link : scales.groups) {
        if (entered.add(link.address())) {
          waiting.push(new Group(group.resolve(link.name())));
        }
      }
    }
    return longest;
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
        scales = new GroupScales(file, group, object);
        scanned.put(group, scales);
      }
    }
    return scales;
  }
}
