package io.hyperslab.tools;

import io.hyperslab.HyperslabException;
import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.array.ArrayFile;
import io.hyperslab.internal.arrays.request.FileInternals;
import io.hyperslab.internal.ranks.vote.Causes;
import io.hyperslab.internal.text.CdlText;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Link;
import io.hyperslab.schema.Node;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** Prints a file's groups, section by section. What it cannot read becomes a comment. */
final class CdlPrinter {
  static final int MAX_DEPTH = 256;

  private final ArrayFile file;
  private final CdlOutput out;
  private final CdlOptions options;
  private final CdlChoice choice;
  private final CdlTypes types;
  private final CdlAttributes attributeLines;
  private final PhonyDimensions phony;
  private final Problems problems = new Problems();
  private final Map<Group, List<Link>> links = new HashMap<>();

  /** The dimensions of the group being printed and of those above it, nearest first. */
  private final Deque<Map<String, Dimension>> scopes = new ArrayDeque<>();

  private record Entry(Variable variable, List<Dimension> axes, List<Attribute> attributes) {}

  CdlPrinter(ArrayFile file, CdlOutput out, CdlOptions options) throws IOException {
    this.file = file;
    this.out = out;
    this.options = options;
    types = new CdlTypes(out);
    attributeLines = new CdlAttributes(out, types, file.format().id().startsWith("cdf"));
    phony = new PhonyDimensions(file, true);
    List<Link> all = file.links();
    choice = new CdlChoice(file, all, options);
    for (Link link : all) {
      links.computeIfAbsent(new Group(link.path()).parent(), _ -> new ArrayList<>()).add(link);
    }
  }

  /** Prints the whole file, and returns what had to be left out. */
  Problems print(String name) throws IOException {
    out.line("netcdf " + CdlText.name(name) + " {");
    printGroup(Group.ROOT);
    out.line("}");
    return problems;
  }

  private void printGroup(Group group) throws IOException {
    List<Link> members = links.getOrDefault(group, List.of());
    List<Entry> entries = entries(members);
    List<Attribute> attributes = attributes(group);
    var used = new ArrayList<ValueType>();
    for (Entry entry : entries) {
      used.add(entry.variable().type());
      entry.attributes().forEach(attribute -> used.add(attribute.type()));
    }
    attributes.forEach(attribute -> used.add(attribute.type()));
    types.section(group, file.types(group), used);
    scopes.push(printDimensions(group));
    Map<String, CdlTimes> times = options.dates ? times(entries) : Map.of();
    printVariables(group, entries, times);
    if (!attributes.isEmpty() || options.special) {
      out.raw("\n");
      out.line(group.equals(Group.ROOT) ? "// global attributes:" : "// group attributes:");
    }
    for (Attribute attribute : attributes) {
      attributeLines.print(group, "", attribute, null);
    }
    if (options.special && group.equals(Group.ROOT)) {
      for (Attribute attribute : FileInternals.specialAttributesOf(file, group)) {
        attributeLines.print(group, "", attribute, null);
      }
      attributeLines.print(group, "", Attribute.of("_Format", Cdl.kind(file)), null);
    }
    if (choice.includes(group) && !entries.isEmpty()) {
      printData(entries, times);
    }
    for (Link link : members) {
      if (link.kind() == Link.Kind.GROUP) {
        printChild(link);
      }
    }
    scopes.pop();
  }

  private void printChild(Link link) throws IOException {
    out.raw("\n");
    out.line("group: " + CdlText.name(link.name()) + " {");
    out.indentBy(2);
    int depth = scopes.size();
    try {
      if (depth > MAX_DEPTH) {
        throw new UnsupportedFeatureException("groups are nested over " + MAX_DEPTH + " deep");
      }
      printGroup(new Group(link.path()));
    } catch (HyperslabException e) {
      leaveOut(link.path(), Causes.describe(e));
      while (scopes.size() > depth) {
        scopes.pop();
      }
    }
    out.line("} // group " + CdlText.name(link.name()));
    out.indentBy(-2);
  }

  private List<Entry> entries(List<Link> members) throws IOException {
    var entries = new ArrayList<Entry>();
    for (Link link : members) {
      if (link.kind() == Link.Kind.UNREADABLE) {
        leaveOut(link.path(), link.detail());
      } else if (link.kind() == Link.Kind.VARIABLE) {
        try {
          Variable variable = file.variable(link.path());
          if (!CdlTypes.isReadable(variable.type())) {
            throw new UnsupportedFeatureException("its type cannot be read: " + variable.type());
          }
          entries.add(new Entry(variable, phony.axesOf(variable), attributes(variable)));
        } catch (HyperslabException e) {
          leaveOut(link.path(), Causes.describe(e));
        }
      } else if (link.kind() != Link.Kind.GROUP) {
        out.line(CdlText.comment(link.path() + " is a link to " + link.detail()));
      }
    }
    return entries;
  }

  private List<Attribute> attributes(Node owner) throws IOException {
    var readable = new ArrayList<Attribute>();
    try {
      for (Attribute attribute : file.attributes(owner)) {
        if (CdlTypes.isReadable(attribute.type())) {
          readable.add(attribute);
        } else {
          String path = owner.path() + ":" + attribute.name();
          leaveOut(path, "its type cannot be read: " + attribute.type());
        }
      }
    } catch (HyperslabException e) {
      leaveOut("the attributes of " + owner.path(), Causes.describe(e));
    }
    return readable;
  }

  private Map<String, Dimension> printDimensions(Group group) throws IOException {
    var lengths = new LinkedHashMap<Dimension, Long>();
    for (Dimension dimension : file.dimensions(group)) {
      lengths.put(dimension, file.length(dimension));
    }
    lengths.putAll(phony.of(group));
    if (!lengths.isEmpty()) {
      out.line("dimensions:");
    }
    var scope = new HashMap<String, Dimension>();
    for (var entry : lengths.entrySet()) {
      Dimension dimension = entry.getKey();
      String length =
          dimension.isUnlimited()
              ? "UNLIMITED ; // (" + entry.getValue() + " currently)"
              : entry.getValue() + " ;";
      out.line("\t" + CdlText.name(dimension.name()) + " = " + length);
      scope.put(dimension.name(), dimension);
    }
    return scope;
  }

  private void printVariables(Group group, List<Entry> entries, Map<String, CdlTimes> times)
      throws IOException {
    if (!entries.isEmpty()) {
      out.line("variables:");
    }
    for (Entry entry : entries) {
      var axes = new StringJoiner(", ", "(", ")").setEmptyValue("");
      entry.axes().forEach(axis -> axes.add(reference(axis)));
      Variable variable = entry.variable();
      String name = types.nameFor(variable.type(), variable.name());
      out.line("\t" + types.name(variable.type(), group) + " " + name + axes + " ;");
      for (Attribute attribute : entry.attributes()) {
        attributeLines.print(group, CdlText.owner(name), attribute, times.get(variable.name()));
      }
      if (options.special) {
        attributeLines.printSpecial(
            variable,
            entry.axes(),
            CdlText.owner(name),
            FileInternals.specialAttributesOf(file, variable));
      }
    }
  }

  /** Returns the dates of a group's time variables and of their bounds, by name. */
  private static Map<String, CdlTimes> times(List<Entry> entries) {
    var times = new HashMap<String, CdlTimes>();
    var ofBounds = new HashMap<String, CdlTimes>();
    for (Entry entry : entries) {
      CdlTimes own = CdlTimes.of(entry.attributes());
      if (own != null) {
        times.put(entry.variable().name(), own);
        ofBounds.put(CdlAttributes.text(entry.attributes(), "bounds"), own);
      }
    }
    for (Entry entry : entries) {
      CdlTimes inherited = ofBounds.get(entry.variable().name());
      if (inherited != null) {
        times.putIfAbsent(entry.variable().name(), inherited.packedAs(entry.attributes()));
      }
    }
    return times;
  }

  private String reference(Dimension axis) {
    for (Map<String, Dimension> scope : scopes) {
      Dimension nearest = scope.get(axis.name());
      if (nearest != null) {
        return nearest.path().equals(axis.path())
            ? CdlText.name(axis.name())
            : CdlText.path(axis.path());
      }
    }
    return CdlText.path(axis.path());
  }

  private boolean isCoordinate(Variable variable) {
    return variable.rank() == 1
        && scopes.stream().anyMatch(scope -> scope.containsKey(variable.name()));
  }

  private void printData(List<Entry> entries, Map<String, CdlTimes> times) throws IOException {
    out.line("data:");
    for (Entry entry : entries) {
      Variable variable = entry.variable();
      try {
        if (choice.includes(variable, isCoordinate(variable))) {
          var spelling =
              new CdlValues(types, variable.type(), entry.attributes(), times.get(variable.name()));
          new CdlData(file, variable, entry.axes(), spelling, out)
              .print(types.nameFor(variable.type(), variable.name()));
        }
      } catch (HyperslabException e) {
        out.raw("\n");
        leaveOut("the data of " + entry.variable().path(), Causes.describe(e));
      }
    }
  }

  private void leaveOut(String what, String why) throws IOException {
    problems.add(what + ": " + why);
    out.line(CdlText.comment("cannot read " + what + ": " + why));
  }
}
