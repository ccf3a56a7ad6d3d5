package io.hyperslab.tools;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.SequencedMap;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Names the anonymous axes of HDF5 datasets, as netCDF-C does: a group's datasets share a dimension
 * for axes of equal length, but no dataset uses one twice.
 */
final class PhonyDimensions {
  private record Key(Group group, long length, boolean unlimited, int occurrence) {}

  private final ArrayFile file;
  private final boolean keepsUnlimited;
  private final Map<Key, Dimension> invented = new HashMap<>();
  private final Map<Group, SequencedMap<Dimension, Long>> byGroup = new HashMap<>();
  private final Map<Group, Set<String>> defined = new HashMap<>();
  private int nextNumber;

  PhonyDimensions(ArrayFile file, boolean keepsUnlimited) {
    this.file = file;
    this.keepsUnlimited = keepsUnlimited;
  }

  /** Returns a variable's dimensions, all named. */
  List<Dimension> axesOf(Variable variable) throws IOException {
    var axes = new ArrayList<>(variable.dimensions());
    for (int axis = 0; axis < axes.size(); axis++) {
      if (axes.get(axis).isAnonymous()) {
        long length = file.shape(variable).length(axis);
        boolean unlimited = length == 0 || (keepsUnlimited && axes.get(axis).isUnlimited());
        Dimension named;
        int occurrence = 0;
        do {
          named = dimension(new Key(variable.parent(), length, unlimited, occurrence++));
        } while (axes.contains(named));
        axes.set(axis, named);
      }
    }
    return axes;
  }

  /** Returns the dimensions invented so far for a group, with their current lengths. */
  SequencedMap<Dimension, Long> of(Group group) {
    return byGroup.computeIfAbsent(group, _ -> new LinkedHashMap<>());
  }

  private Dimension dimension(Key key) throws IOException {
    Dimension dimension = invented.get(key);
    if (dimension == null) {
      OptionalLong length = key.unlimited() ? OptionalLong.empty() : OptionalLong.of(key.length());
      dimension = new Dimension(freePath(key.group()), length);
      invented.put(key, dimension);
      of(key.group()).put(dimension, key.length());
    }
    return dimension;
  }

  private String freePath(Group group) throws IOException {
    Set<String> taken = defined.get(group);
    if (taken == null) {
      taken = file.dimensions(group).stream().map(Dimension::path).collect(Collectors.toSet());
      defined.put(group, taken);
    }
    String path;
    do {
      path = group.resolve("phony_dim_" + nextNumber++);
    } while (taken.contains(path) || file.find(path).isPresent());
    return path;
  }
}
