package io.hyperslab.tools;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Link;
import io.hyperslab.schema.Node;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The groups and variables whose data a dump prints. */
final class CdlChoice {
  private final CdlOptions options;
  private final Set<String> variables;
  private final Set<String> groups;

  /** Refuses a name that matches nothing. */
  CdlChoice(ArrayFile file, List<Link> links, CdlOptions options) throws IOException {
    this.options = options;
    variables = paths(file, links, options.variables, Link.Kind.VARIABLE);
    groups = paths(file, links, options.groups, Link.Kind.GROUP);
  }

  boolean includes(Group group) {
    return options.data && (options.groups == null || groups.contains(group.path()));
  }

  boolean includes(Variable variable, boolean isCoordinate) {
    return (isCoordinate || !options.coordinatesOnly)
        && (options.variables == null || variables.contains(variable.path()));
  }

  private static Set<String> paths(
      ArrayFile file, List<Link> links, @Nullable List<String> names, Link.Kind kind)
      throws IOException {
    var paths = new HashSet<String>();
    for (String name : names == null ? List.<String>of() : names) {
      String ending = "/" + name;
      boolean matched = false;
      for (Link link : links) {
        if (link.kind() == kind && link.path().endsWith(ending)) {
          paths.add(link.path());
          matched = true;
        }
      }
      if (!matched) {
        Node named = kind == Link.Kind.GROUP ? file.group(name) : file.variable(name);
        paths.add(named.path());
      }
    }
    return paths;
  }
}
