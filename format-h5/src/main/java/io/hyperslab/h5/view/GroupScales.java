package io.hyperslab.h5.view;

import io.hyperslab.CorruptFileException;
import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.h5.message.DataspaceMessage;
import io.hyperslab.h5.message.LinkMessage;
import io.hyperslab.h5.message.NetCdfNames;
import io.hyperslab.h5.object.GroupListing;
import io.hyperslab.h5.object.H5Object;
import io.hyperslab.h5.object.Hierarchy;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Group;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/**
 * The dimensions that one group defines, and the datasets that may use them. Objects that cannot be
 * read are left out; asking for one of those reports why.
 */
final class GroupScales {
  /** A dataset that has, or is, a scale. */
  record User(String name, ScaleMarks marks, Shape shape) {}

  final Map<String, Scale> byName = new LinkedHashMap<>();
  final Map<Long, Scale> byAddress = new HashMap<>();
  final Map<Long, Scale> byId = new HashMap<>();
  final List<User> users = new ArrayList<>();
  final List<LinkMessage> groups = new ArrayList<>();

  private final Conventions view;

  GroupScales(Hierarchy file, Conventions view, Group group, H5Object object) throws IOException {
    this.view = view;
    for (LinkMessage link : GroupListing.of(file, object)) {
      if (link.kind() == LinkMessage.Kind.HARD) {
        try {
          add(group, object, link, file.object(link.address()));
        } catch (CorruptFileException | UnsupportedFeatureException _) {
          // Its link is listed as unreadable.
        }
      }
    }
  }

  /** Returns the dimensions in the order of netCDF's numbers, or else of creation. */
  List<Scale> inOrder() {
    return byName.values().stream().sorted(Comparator.comparingLong(Scale::id)).toList();
  }

  private void add(Group group, H5Object object, LinkMessage link, H5Object member)
      throws IOException {
    if (member.kind() == H5Object.Kind.GROUP) {
      groups.add(link);
    }
    if (member.kind() != H5Object.Kind.DATASET) {
      return;
    }
    ScaleMarks marks = ScaleMarks.of(member, view);
    DataspaceMessage space = member.dataset().space();
    if (!marks.isEmpty()) {
      users.add(new User(link.name(), marks, space.shape()));
    }
    if (marks.isScale()) {
      long length = space.shape().length(0);
      OptionalLong fixed = space.isUnlimited(0) ? OptionalLong.empty() : OptionalLong.of(length);
      // The oldest files have no numbers; netCDF-C then counts the scales as it meets them.
      long id =
          marks.id() == ScaleMarks.NO_ID && group.equals(Group.ROOT) ? byName.size() : marks.id();
      String name = link.name();
      if (marks.isPlaceholder()
          && view != Conventions.NETCDF4
          && name.startsWith(NetCdfNames.BARE_DIMENSION)
          && object.link(name.substring(NetCdfNames.BARE_DIMENSION.length())) != null) {
        name = name.substring(NetCdfNames.BARE_DIMENSION.length());
      }
      var scale = new Scale(new Dimension(group.resolve(name), fixed), id, length, link, marks);
      byName.put(name, scale);
      byAddress.putIfAbsent(link.address(), scale);
      byId.putIfAbsent(id, scale);
    }
  }
}
