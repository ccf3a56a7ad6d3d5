package io.hyperslab.tools;

import io.hyperslab.HyperslabException;
import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.array.ArrayFile;
import io.hyperslab.internal.ranks.vote.Causes;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Link;
import io.hyperslab.schema.Node;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Walks two files side by side, pairs their parts by name, and compares each pair. */
final class DiffWalk {
  private final ArrayFile first;
  private final ArrayFile second;
  private final DiffElements elements;
  private final Comparison.Listener listener;
  private final Problems problems = new Problems();
  private final Deque<Group> waiting = new ArrayDeque<>(List.of(Group.ROOT));

  /** The object ids of each pair of groups that was entered, since a group may contain itself. */
  private final Set<List<Long>> entered = new HashSet<>();

  private boolean equal = true;

  private interface Pairing<T> {
    void compare(String place, T one, T other) throws IOException;
  }

  private interface Step {
    void run() throws IOException;
  }

  DiffWalk(ArrayFile first, ArrayFile second, DiffElements elements, Comparison.Listener listener) {
    this.first = first;
    this.second = second;
    this.elements = elements;
    this.listener = listener;
  }

  boolean run() throws IOException {
    while (!waiting.isEmpty()) {
      Group group = waiting.remove();
      attempt(group.path(), () -> compareDefinitions(group));
      attempt(group.path(), () -> compareAttributes(group, group));
      attempt(
          group.path(),
          () ->
              pair(
                  byPlace(first.links(group), Link::path),
                  byPlace(second.links(group), Link::path),
                  DiffWalk::describe,
                  this::compareLinks));
    }
    if (!problems.isEmpty()) {
      throw new HyperslabException("cannot compare " + problems);
    }
    return equal;
  }

  /** Plain HDF5 needs no name for an axis or a type, so one that it lacks is no difference. */
  private void compareDefinitions(Group group) throws IOException {
    Map<String, Dimension> ones = byPlace(first.dimensions(group), Dimension::path);
    Map<String, Dimension> others = byPlace(second.dimensions(group), Dimension::path);
    excuseUnnamed(ones, others);
    pair(
        ones,
        others,
        _ -> "a dimension",
        (place, one, other) ->
            contrast(place, "length", length(first, one), length(second, other)));
    Map<String, ValueType> types = types(first, group);
    Map<String, ValueType> otherTypes = types(second, group);
    excuseUnnamed(types, otherTypes);
    pair(types, otherTypes, _ -> "a type", this::compareTypes);
  }

  private <T> void excuseUnnamed(Map<String, T> ones, Map<String, T> others) {
    if (isPlain(first) && !isPlain(second)) {
      others.keySet().retainAll(ones.keySet());
    } else if (isPlain(second) && !isPlain(first)) {
      ones.keySet().retainAll(others.keySet());
    }
  }

  private static boolean isPlain(ArrayFile file) {
    return file.format().id().equals("hdf5");
  }

  private static Map<String, ValueType> types(ArrayFile file, Group group) throws IOException {
    var types = new LinkedHashMap<String, ValueType>();
    file.types(group).forEach((name, type) -> types.put(group.resolve(name), type));
    return types;
  }

  private static String length(ArrayFile file, Dimension dimension) throws IOException {
    return file.length(dimension) + (dimension.isUnlimited() ? " (unlimited)" : "");
  }

  private void compareLinks(String place, Link one, Link other) throws IOException {
    if (one.kind() == Link.Kind.UNREADABLE || other.kind() == Link.Kind.UNREADABLE) {
      problems.add(place + ": " + (one.kind() == Link.Kind.UNREADABLE ? one : other).detail());
    } else if (one.kind() == Link.Kind.VARIABLE && other.kind() == one.kind()) {
      attempt(place, () -> compareVariables(first.variable(place), second.variable(place)));
    } else if (one.kind() == Link.Kind.GROUP && other.kind() == one.kind()) {
      if (entered.add(List.of(one.objectId(), other.objectId()))) {
        waiting.add(new Group(place));
      }
    } else if (!describe(one).equals(describe(other))) {
      report(place, describe(one) + " vs " + describe(other));
    }
  }

  private static String describe(Link link) {
    return switch (link.kind()) {
      case GROUP -> "a group";
      case VARIABLE -> "a variable";
      case SOFT -> "a link to " + link.detail();
      case EXTERNAL -> "an external link to " + link.detail();
      case UNREADABLE -> "an unreadable object";
    };
  }

  private void compareVariables(Variable one, Variable other) throws IOException {
    String place = one.path();
    attempt(place, () -> compareAttributes(one, other));
    compareTypes(place, one.type(), other.type());
    for (int axis = 0; one.rank() == other.rank() && axis < one.rank(); axis++) {
      Dimension left = one.dimensions().get(axis);
      Dimension right = other.dimensions().get(axis);
      if (!left.isAnonymous() && !right.isAnonymous()) {
        contrast(place, "axis " + axis + " is", left.path(), right.path());
      }
    }
    Shape shape = first.shape(one);
    if (!shape.equals(second.shape(other))) {
      contrast(place, "shape", TypeText.of(shape), TypeText.of(second.shape(other)));
    } else if (DiffElements.areComparable(one.type(), other.type())) {
      new DiffData(first, one, second, other, elements).compare(this::report);
    }
  }

  private void compareTypes(String place, ValueType one, ValueType other) throws IOException {
    if (!CdlTypes.isReadable(one) || !CdlTypes.isReadable(other)) {
      throw new UnsupportedFeatureException(
          "its type cannot be read: " + TypeText.of(CdlTypes.isReadable(one) ? other : one));
    }
    if (!DiffElements.areAlike(one, other)) {
      report(place, "type " + TypeText.of(one) + " vs " + TypeText.of(other));
    }
  }

  private void compareAttributes(Node one, Node other) throws IOException {
    Function<Attribute, String> place = attribute -> one.path() + ":" + attribute.name();
    pair(
        byPlace(first.attributes(one), place),
        byPlace(second.attributes(other), place),
        _ -> "an attribute",
        (name, left, right) -> attempt(name, () -> compareValues(name, text(left), text(right))));
  }

  /** Formats keep one text as characters or as a string, and an empty one also as no string. */
  private static Attribute text(Attribute attribute) {
    boolean isEmpty =
        attribute.type() instanceof ValueType.FixedString && attribute.shape().elementCount() == 0;
    return isEmpty || DiffElements.isCharacter(attribute.type())
        ? Attribute.of(attribute.name(), List.of(isEmpty ? "" : attribute.text()))
        : attribute;
  }

  private void compareValues(String place, Attribute one, Attribute other) throws IOException {
    compareTypes(place, one.type(), other.type());
    long count = one.shape().elementCount();
    // netCDF has no scalar attribute, but a list of one.
    boolean areLists = one.shape().rank() < 2 && other.shape().rank() < 2;
    if (areLists ? count != other.shape().elementCount() : !one.shape().equals(other.shape())) {
      contrast(place, "shape", TypeText.of(one.shape()), TypeText.of(other.shape()));
    } else if (DiffElements.areComparable(one.type(), other.type())) {
      var tally = new DiffTally(count == 1 ? Shape.of() : one.shape(), elements);
      var left = new DiffElements.Column(one.type(), one.values());
      var right = new DiffElements.Column(other.type(), other.values());
      for (int i = 0; i < count; i++) {
        tally.compare(left, right, i, i);
      }
      tally.report(place, this::report);
    }
  }

  private static <T> Map<String, T> byPlace(List<T> items, Function<T, String> place) {
    var map = new LinkedHashMap<String, T>();
    items.forEach(item -> map.put(place.apply(item), item));
    return map;
  }

  private <T> void pair(
      Map<String, T> ones, Map<String, T> others, Function<T, String> kind, Pairing<T> pairing)
      throws IOException {
    for (var one : ones.entrySet()) {
      T other = others.get(one.getKey());
      if (other == null) {
        report(one.getKey(), kind.apply(one.getValue()) + " only in the first file");
      } else {
        pairing.compare(one.getKey(), one.getValue(), other);
      }
    }
    for (var other : others.entrySet()) {
      if (!ones.containsKey(other.getKey())) {
        report(other.getKey(), kind.apply(other.getValue()) + " only in the second file");
      }
    }
  }

  private void attempt(String place, Step step) throws IOException {
    try {
      step.run();
    } catch (HyperslabException e) {
      problems.add(place + ": " + Causes.describe(e));
    }
  }

  private void contrast(String place, String what, String one, String other) throws IOException {
    if (!one.equals(other)) {
      report(place, what + " " + one + " vs " + other);
    }
  }

  private void report(String place, String difference) throws IOException {
    equal = false;
    listener.differs(place, difference);
  }
}
