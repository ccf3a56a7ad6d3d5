package io.hyperslab.tools;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.hyperslab.HyperslabException;
import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.array.ArrayFile;
import io.hyperslab.internal.ranks.vote.Causes;
import io.hyperslab.internal.text.CdlText;
import io.hyperslab.pack.Primitive;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Link;
import io.hyperslab.schema.Node;
import io.hyperslab.schema.Numbers;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Values;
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
import java.util.function.Predicate;

/** Prints a file's groups, section by section. What it cannot read becomes a comment. */
final class CdlPrinter {
  private static final int MAX_DEPTH = 256;

  private final ArrayFile file;
  private final CdlOutput out;
  private final boolean withData;
  private final Predicate<Variable> chosen;
  private final CdlTypes types;
  private final PhonyDimensions phony;
  private final Problems problems = new Problems();
  private final Map<Group, List<Link>> links = new HashMap<>();

  /** The dimensions of the group being printed and of those above it, nearest first. */
  private final Deque<Map<String, Dimension>> scopes = new ArrayDeque<>();

  private record Entry(Variable variable, List<Dimension> axes, List<Attribute> attributes) {}

  CdlPrinter(ArrayFile file, CdlOutput out, boolean withData, Predicate<Variable> chosen) {
    this.file = file;
    this.out = out;
    this.withData = withData;
    this.chosen = chosen;
    types = new CdlTypes(out);
    phony = new PhonyDimensions(file, true);
  }

  /** Prints the whole file, and returns what had to be left out. */
  Problems print(String name) throws IOException {
    for (Link link : file.links()) {
      links.computeIfAbsent(new Group(link.path()).parent(), _ -> new ArrayList<>()).add(link);
    }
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
    printVariables(group, entries);
    if (!attributes.isEmpty()) {
      out.raw("\n");
      out.line(group.equals(Group.ROOT) ? "// global attributes:" : "// group attributes:");
    }
    for (Attribute attribute : attributes) {
      printAttribute(group, "", attribute);
    }
    if (withData && !entries.isEmpty()) {
      printData(entries);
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

  private void printVariables(Group group, List<Entry> entries) throws IOException {
    if (!entries.isEmpty()) {
      out.line("variables:");
    }
    for (Entry entry : entries) {
      var axes = new StringJoiner(", ", "(", ")").setEmptyValue("");
      entry.axes().forEach(axis -> axes.add(reference(axis)));
      String name = entry.variable().name();
      out.line(
          "\t"
              + types.name(entry.variable().type(), group)
              + " "
              + CdlText.name(name)
              + axes
              + " ;");
      for (Attribute attribute : entry.attributes()) {
        printAttribute(group, CdlText.owner(name), attribute);
      }
    }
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

  private void printAttribute(Group group, String owner, Attribute attribute) throws IOException {
    ValueType type = attribute.type();
    Values values = attribute.values();
    int count = CdlValues.count(type, values);
    boolean isPlain = type instanceof ValueType.Atomic || type instanceof ValueType.BitField;
    boolean isText = type instanceof ValueType.FixedString && count == 1;
    String prefix = isPlain || isText || count == 0 ? "" : types.name(type, group) + " ";
    out.start("\t\t" + prefix + owner + ":" + CdlText.name(attribute.name()) + " = ");
    if (count == 0) {
      out.raw("\"\"");
    } else if (type.equals(ValueType.of(Primitive.CHAR))) {
      String afterNewline = CopySchema.isClassic(file.format()) ? "\",\n\t\t\t\"" : "";
      out.raw(CdlText.quoted(((Numbers) values).bits().toArray(JAVA_BYTE), afterNewline));
    } else {
      var spelling = new CdlValues();
      for (int i = 0; i < count; i++) {
        out.raw(i == 0 ? "" : ", ");
        out.raw(isPlain ? CdlValues.typed((Numbers) values, i) : spelling.element(type, values, i));
      }
    }
    out.raw(" ;\n");
  }

  private void printData(List<Entry> entries) throws IOException {
    out.line("data:");
    for (Entry entry : entries) {
      try {
        if (chosen.test(entry.variable())) {
          new CdlData(file, entry.variable(), entry.axes(), out).print();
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
