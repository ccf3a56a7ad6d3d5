package io.hyperslab.tools;

import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.array.ArrayFile;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Encoding;
import io.hyperslab.schema.Format;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Link;
import io.hyperslab.schema.Node;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Values;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalInt;

/** Restates a file's definitions for another format. What that cannot hold, it refuses itself. */
final class CopySchema {
  private final ArrayFile source;
  private final Format format;
  private final OptionalInt deflateLevel;
  private final PhonyDimensions phony;
  private final Schema.Builder schema = Schema.builder();

  private CopySchema(ArrayFile source, Format format, OptionalInt deflateLevel) {
    this.source = source;
    this.format = format;
    this.deflateLevel = deflateLevel;
    phony = new PhonyDimensions(source, !isClassic(format));
  }

  static Schema of(ArrayFile source, Format format, OptionalInt deflateLevel) throws IOException {
    return new CopySchema(source, format, deflateLevel).build();
  }

  static boolean isClassic(Format format) {
    return format.id().startsWith("cdf");
  }

  private Schema build() throws IOException {
    List<Link> links = source.links();
    requireTree(links);
    var groups = new ArrayList<>(List.of(Group.ROOT));
    addGroup(Group.ROOT);
    for (Link link : links) {
      if (link.kind() == Link.Kind.GROUP) {
        groups.add(schema.group(link.path()));
        addGroup(groups.getLast());
      } else {
        addVariable(source.variable(link.path()));
      }
    }
    for (Group group : groups) {
      phony.of(group).keySet().forEach(schema::add);
    }
    return schema.build();
  }

  /** Nothing may be left out in silence. */
  private void requireTree(List<Link> links) throws IOException {
    var problems = new Problems();
    var parents = new HashSet<Group>();
    links.forEach(link -> parents.add(new Group(link.path()).parent()));
    for (Link link : links) {
      var group = new Group(link.path());
      String problem =
          switch (link.kind()) {
            case VARIABLE -> "";
            case GROUP ->
                parents.contains(group) || !hasMembers(group) ? "" : "a second name of a group";
            case SOFT, EXTERNAL -> "a link to " + link.detail();
            case UNREADABLE -> link.detail();
          };
      if (!problem.isEmpty()) {
        problems.add("'" + link.path() + "': " + problem);
      }
    }
    if (!problems.isEmpty()) {
      throw new UnsupportedFeatureException(source.path() + ": a copy cannot hold " + problems);
    }
  }

  private boolean hasMembers(Group group) throws IOException {
    return !source.links(group).isEmpty();
  }

  private void addGroup(Group group) throws IOException {
    source.dimensions(group).forEach(schema::add);
    addAttributes(group);
  }

  private void addVariable(Variable variable) throws IOException {
    List<Dimension> axes =
        format.id().equals("hdf5") ? variable.dimensions() : phony.axesOf(variable);
    Encoding encoding = variable.encoding();
    // Filters need chunks, and would see only the pointers to variable-length data.
    if (deflateLevel.isPresent() && variable.rank() > 0 && variable.type().datatype().isPresent()) {
      encoding = encoding.withDeflate(deflateLevel.getAsInt());
    }
    addAttributes(schema.add(new Variable(variable.path(), variable.type(), axes, encoding)));
  }

  private void addAttributes(Node owner) throws IOException {
    for (Attribute attribute : source.attributes(owner)) {
      boolean isOneString =
          !(attribute.type() instanceof ValueType.Reference)
              && attribute.values() instanceof Values.Texts(List<String> strings)
              && strings.size() == 1;
      boolean asCharacters = isOneString && isClassic(format);
      schema.attribute(
          owner, asCharacters ? Attribute.of(attribute.name(), attribute.text()) : attribute);
    }
  }
}
