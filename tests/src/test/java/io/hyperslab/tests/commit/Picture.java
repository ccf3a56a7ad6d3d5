package io.hyperslab.tests.commit;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Link;
import io.hyperslab.schema.Node;
import io.hyperslab.schema.Numbers;
import io.hyperslab.schema.Values;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * All that a reader can tell of a file.
 *
 * @param facts the groups, dimensions, attributes and variables
 * @param values each variable's elements, under its path
 */
record Picture(SortedMap<String, String> facts, SortedMap<String, List<String>> values) {
  static Picture of(Path path) throws IOException {
    try (ArrayFile file = ArrayFile.open(path)) {
      return of(file);
    }
  }

  static Picture of(ArrayFile file) throws IOException {
    var picture = new Picture(new TreeMap<>(), new TreeMap<>());
    picture.add(file, Group.ROOT);
    return picture;
  }

  private void add(ArrayFile file, Group group) throws IOException {
    addAttributes(file, group);
    for (Dimension dimension : file.dimensions(group)) {
      facts.put("dimension " + dimension.path(), "" + file.length(dimension));
    }
    for (Link link : file.links(group)) {
      facts.put(link.path(), link.kind() + link.detail());
      if (link.kind() == Link.Kind.GROUP) {
        add(file, file.group(link.path()));
      } else if (link.kind() == Link.Kind.VARIABLE) {
        Variable variable = file.variable(link.path());
        facts.put(link.path(), variable.dimensions() + " " + file.shape(variable));
        addAttributes(file, variable);
        values.put(link.path(), texts(file.readValues(variable, file.shape(variable).whole())));
      }
    }
  }

  private void addAttributes(ArrayFile file, Node owner) throws IOException {
    for (Attribute attribute : file.attributes(owner)) {
      facts.put(owner.path() + ":" + attribute.name(), texts(attribute.values()).toString());
    }
  }

  private static List<String> texts(Values values) {
    return values instanceof Values.Texts(List<String> strings)
        ? strings
        : Arrays.stream(((Numbers) values).toLongs()).mapToObj(Long::toString).toList();
  }

  /** Returns the first thing that another picture has otherwise. */
  String differenceFrom(Picture other) {
    var mine = new TreeMap<String, Object>(facts);
    var theirs = new TreeMap<String, Object>(other.facts);
    values.forEach((path, list) -> mine.put("values of " + path, list));
    other.values.forEach((path, list) -> theirs.put("values of " + path, list));
    var keys = new TreeMap<>(mine);
    keys.putAll(theirs);
    return keys.keySet().stream()
        .filter(key -> !String.valueOf(mine.get(key)).equals(String.valueOf(theirs.get(key))))
        .map(key -> "%s is %.300s, not %.300s".formatted(key, mine.get(key), theirs.get(key)))
        .findFirst()
        .orElse("nothing");
  }
}
