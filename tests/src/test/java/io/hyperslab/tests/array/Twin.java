package io.hyperslab.tests.array;

import static io.hyperslab.pack.Primitive.INT16;
import static io.hyperslab.pack.Primitive.INT32;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.h5.Hdf5;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Encoding;
import io.hyperslab.schema.Format;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Link;
import io.hyperslab.schema.Node;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** The naive twin of a file of integers, which makes seeded random changes to both. */
final class Twin {
  private static final List<String> NAMES = List.of("a", "b", "c", "d", "t", "u", "x", "y");
  private static final int FILL = -7;

  private static final class Axis {
    String name;
    final boolean isUnlimited;
    long length;

    Axis(String name, boolean isUnlimited, long length) {
      this.name = name;
      this.isUnlimited = isUnlimited;
      this.length = length;
    }
  }

  /** A variable if it has cells, and else a group. */
  private static final class Item {
    final Item parent;
    String name;
    final List<Item> members = new ArrayList<>();
    final List<Axis> axes = new ArrayList<>();
    final Map<String, Integer> attributes = new TreeMap<>();
    Map<List<Long>, Integer> cells;

    Item(Item parent, String name) {
      this.parent = parent;
      this.name = name;
    }

    String path(String member) {
      return (parent == null ? "" : parent.path(name)) + "/" + member;
    }

    String path() {
      return parent == null ? "/" : parent.path(name);
    }
  }

  private final Random random;
  private final boolean isClassic;
  private final boolean isPlain;
  private final Item root = new Item(null, "");

  Twin(long seed, Format format) {
    random = new Random(seed);
    isClassic = format.id().startsWith("cdf");
    isPlain = format.equals(Hdf5.FORMAT);
  }

  private List<Item> items() {
    var all = new ArrayList<>(List.of(root));
    for (int i = 0; i < all.size(); i++) {
      all.addAll(all.get(i).members);
    }
    return all;
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static boolean holds(Item group, String name, boolean onlyGroups) {
    return group.members.stream()
        .anyMatch(item -> item.name.equals(name) && (!onlyGroups || item.cells == null));
  }

  private static boolean defines(Item group, String name) {
    return group.axes.stream().anyMatch(axis -> axis.name.equals(name));
  }

  private Dimension dimension(ArrayFile file, Axis axis) throws IOException {
    Item owner =
        items().stream().filter(it -> it.cells == null && it.axes.contains(axis)).findAny().get();
    return file.dimension(owner.path(axis.name));
  }

  /** Makes one change, or none if its choices do not suit the file. Ranks make the same. */
  void change(ArrayFile file) throws IOException {
    Item item = pick(items());
    Item group = item.cells == null ? item : item.parent;
    Node node = file.find(item.path()).orElseThrow();
    String name = pick(NAMES);
    switch (random.nextInt(16)) {
      case 0 -> addGroup(file, group, name);
      case 1, 2 -> addAxis(file, group, name);
      case 3, 4, 5 -> addVariable(file, group, name);
      case 6, 7, 8 -> write(file, item);
      case 9 -> {
        for (int i = random.nextInt(12); i >= 0; i--) {
          int length = random.nextInt(8) == 0 ? 1 + random.nextInt(2000) : 1;
          String key = "n" + random.nextInt(20);
          file.define(node, Attribute.of(key, IntStream.range(0, length).toArray()));
          item.attributes.put(key, length);
        }
      }
      case 10 -> changeAttributes(file, item, node);
      case 11 -> {
        if (item != root && random.nextBoolean()) {
          file.delete(node);
          item.parent.members.remove(item);
          measure();
        }
      }
      case 12, 13 -> {
        if (item != root
            && !holds(item.parent, name, false)
            && (isPlain || item.cells != null || !defines(item.parent, name))) {
          file.rename(node, name);
          item.name = name;
        }
      }
      case 14 -> {
        if (!group.axes.isEmpty()
            && !defines(group, name)
            && (isPlain || !holds(group, name, true))) {
          Axis axis = pick(group.axes);
          file.rename(dimension(file, axis), name);
          axis.name = name;
        }
      }
      default -> cut(file, item);
    }
  }

  /** In plain HDF5 a dimension has no length of its own. */
  private void measure() {
    for (Item group : isPlain ? items() : List.<Item>of()) {
      for (Axis axis : group.cells == null ? group.axes : List.<Axis>of()) {
        if (axis.isUnlimited
            && items().stream().noneMatch(it -> it.cells != null && it.axes.contains(axis))) {
          axis.length = 0;
        }
      }
    }
  }

  private void addGroup(ArrayFile file, Item group, String name) throws IOException {
    if (!isClassic && !holds(group, name, false) && (isPlain || !defines(group, name))) {
      Schema.Builder schema = Schema.builder();
      schema.group(group.path(name));
      file.define(schema.build());
      group.members.add(new Item(group, name));
    }
  }

  private void addAxis(ArrayFile file, Item group, String name) throws IOException {
    if (!defines(group, name) && (isPlain || !holds(group, name, true))) {
      boolean grows =
          random.nextBoolean() && !(isClassic && root.axes.stream().anyMatch(a -> a.isUnlimited));
      var axis = new Axis(name, grows, grows ? 0 : 1 + random.nextInt(3));
      Schema.Builder schema = Schema.builder();
      schema.add(
          new Dimension(
              group.path(name), grows ? OptionalLong.empty() : OptionalLong.of(axis.length)));
      file.define(schema.build());
      group.axes.add(axis);
    }
  }

  private void addVariable(ArrayFile file, Item group, String name) throws IOException {
    if (holds(group, name, false)) {
      return;
    }
    var visible = new ArrayList<Axis>();
    for (Item above = group; above != null; above = above.parent) {
      visible.addAll(above.axes);
    }
    var item = new Item(group, name);
    item.cells = new HashMap<>();
    var dimensions = new ArrayList<Dimension>();
    for (int i = visible.isEmpty() ? 0 : 1 + random.nextInt(2); i > 0; i--) {
      Axis axis = pick(visible);
      if (!item.axes.contains(axis) && !(isClassic && axis.isUnlimited && !item.axes.isEmpty())) {
        item.axes.add(axis);
        dimensions.add(dimension(file, axis));
      }
    }
    Encoding encoding = Encoding.defaults().withDeflate(random.nextInt(2));
    if (!dimensions.isEmpty() && random.nextBoolean()) {
      encoding = encoding.withChunk(Shape.of(random.longs(dimensions.size(), 1, 4).toArray()));
    }
    Schema.Builder schema = Schema.builder();
    Primitive type = random.nextBoolean() ? INT32 : INT16;
    Variable variable =
        schema.variable(group.path(name), type, encoding, dimensions.toArray(Dimension[]::new));
    file.define(schema.fillValue(variable, FILL).build());
    group.members.add(item);
    level(file);
  }

  /** In plain HDF5 the variables of a bare dimension grow apart, and the twin's do not. */
  private void level(ArrayFile file) throws IOException {
    for (Item item : isPlain ? items() : List.<Item>of()) {
      if (item.cells != null) {
        file.extend(file.variable(item.path()), shape(item));
      }
    }
  }

  private static Shape shape(Item item) {
    return Shape.of(item.axes.stream().mapToLong(axis -> axis.length).toArray());
  }

  private void write(ArrayFile file, Item item) throws IOException {
    for (int i = item.cells == null ? 0 : 1 + random.nextInt(4); i > 0; i--) {
      var index = new ArrayList<Long>();
      for (Axis axis : item.axes) {
        index.add(random.nextLong(axis.length + (axis.isUnlimited ? 3 : 0)));
        axis.length = Math.max(axis.length, index.getLast() + 1);
      }
      int value = random.nextInt(100);
      long[] start = index.stream().mapToLong(Long::longValue).toArray();
      long[] ones = index.stream().mapToLong(_ -> 1).toArray();
      file.writeAll(file.variable(item.path()), Region.of(start, ones), Slab.of(new int[] {value}));
      item.cells.put(index, value);
    }
    level(file);
  }

  private void changeAttributes(ArrayFile file, Item item, Node node) throws IOException {
    for (String key : List.copyOf(item.attributes.keySet())) {
      String other = "n" + random.nextInt(20);
      if (random.nextBoolean()) {
        file.deleteAttribute(node, key);
        item.attributes.remove(key);
      } else if (!item.attributes.containsKey(other)) {
        file.renameAttribute(node, key, other);
        item.attributes.put(other, item.attributes.remove(key));
      }
    }
  }

  private void cut(ArrayFile file, Item item) throws IOException {
    for (Axis axis : item.axes) {
      if (axis.isUnlimited) {
        axis.length = random.nextLong(axis.length + 1);
        if (item.cells != null && !isPlain && random.nextBoolean()) {
          file.truncate(file.variable(item.path()), shape(item));
        } else {
          file.truncate(dimension(file, axis), axis.length);
        }
        for (Item user : items()) {
          int at = user.cells == null ? -1 : user.axes.indexOf(axis);
          if (at >= 0) {
            user.cells.keySet().removeIf(index -> index.get(at) >= axis.length);
          }
        }
      }
    }
  }

  /** Returns a line for each thing that the file should hold. */
  Set<String> expected() {
    var lines = new TreeSet<String>();
    for (Item item : items()) {
      item.attributes.forEach((key, length) -> lines.add(item.path() + ":" + key + " " + length));
      if (item.cells == null) {
        lines.add("group " + item.path());
        item.axes.forEach(axis -> lines.add("dimension " + item.path(axis.name)));
      } else {
        var values = new ArrayList<Integer>();
        Shape shape = shape(item);
        for (long i = 0; i < shape.elementCount(); i++) {
          long last = shape.rank() == 0 ? 1 : shape.length(shape.rank() - 1);
          List<Long> index = List.of(i / last, i % last).subList(2 - shape.rank(), 2);
          values.add(item.cells.getOrDefault(index, FILL));
        }
        lines.add(item.path() + " " + item.axes.stream().map(a -> a.name).toList() + " " + values);
      }
    }
    return lines;
  }

  /** Returns the same lines for what a file holds. */
  static Set<String> actual(ArrayFile file) throws IOException {
    var lines = new TreeSet<String>();
    var nodes = new ArrayList<Node>(List.of(Group.ROOT));
    for (Link link : file.links()) {
      nodes.add(file.find(link.path()).orElseThrow());
    }
    for (Node node : nodes) {
      for (Attribute each : file.attributes(node)) {
        if (!each.name().equals(Attribute.FILL_VALUE)) {
          lines.add(node.path() + ":" + each.name() + " " + each.shape().elementCount());
        }
      }
      if (node instanceof Variable variable) {
        List<String> axes = variable.dimensions().stream().map(Dimension::name).toList();
        lines.add(node.path() + " " + axes + " " + Arrays.toString(file.readInts(variable)));
      } else {
        lines.add("group " + node.path());
        file.dimensions((Group) node).forEach(axis -> lines.add("dimension " + axis.path()));
      }
    }
    return lines;
  }
}
