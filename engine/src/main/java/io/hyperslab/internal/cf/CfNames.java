package io.hyperslab.internal.cf;

import io.hyperslab.pack.Primitive;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Node;
import io.hyperslab.schema.Values;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Optional;

/** Reads the text of CF's attributes, and finds the variables that it names. */
public final class CfNames {
  /** The attributes that name a coordinate's cells, the preferred one first. */
  public static final List<String> BOUNDS = List.of("bounds", "climatology");

  /** A file's nodes. */
  @FunctionalInterface
  public interface Finder {
    /** Returns what lies at a path from the root. */
    Optional<Node> find(String path) throws IOException;
  }

  private CfNames() {}

  /** Tells whether an attribute is one text, be it stored as characters or as a string. */
  public static boolean isText(Attribute attribute) {
    return attribute.values() instanceof Values.Texts(List<String> strings)
        ? strings.size() == 1
        : attribute.type().primitive().orElse(null) == Primitive.CHAR;
  }

  /** Returns an attribute's text without its padding, if it is one text. */
  public static Optional<String> text(Attribute attribute) {
    // Fortran and C programs leave what follows the NUL in their buffers.
    return isText(attribute)
        ? Optional.of(attribute.text().split("\0", -1)[0].strip())
        : Optional.empty();
  }

  /** Follows a path from a group. Unless it starts at the root, it may start in any group above. */
  public static Optional<Variable> search(Finder file, Group from, String name) throws IOException {
    var steps = new ArrayDeque<String>();
    for (String step : ((name.startsWith("/") ? "" : from.path() + "/") + name).split("/", -1)) {
      if (step.equals("..")) {
        steps.pollLast();
      } else if (!step.isEmpty() && !step.equals(".")) {
        steps.add(step);
      }
    }
    if (file.find("/" + String.join("/", steps)).orElse(null) instanceof Variable found) {
      return Optional.of(found);
    }
    return name.startsWith("/") || from.equals(Group.ROOT)
        ? Optional.empty()
        : search(file, from.parent(), name);
  }
}
