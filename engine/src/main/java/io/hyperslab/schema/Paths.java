package io.hyperslab.schema;

import java.util.StringJoiner;

/** The slash-separated paths of things in a file. Each format has its own rules for names. */
final class Paths {
  private Paths() {}

  /** Returns the path with one leading slash, and no empty step. */
  static String absolute(String path) {
    if (path.startsWith("/") && !path.endsWith("/") && !path.contains("//")) {
      return path;
    }
    if (path.indexOf('/') < 0) {
      return "/".concat(path);
    }
    var steps = new StringJoiner("/", "/", "");
    for (String step : path.split("/", -1)) {
      if (!step.isEmpty()) {
        steps.add(step);
      }
    }
    return steps.toString();
  }

  /** As {@link #absolute}, for a thing that cannot be the root. */
  static String named(String path, String kind) {
    String absolute = absolute(path);
    if (absolute.length() == 1) {
      throw new IllegalArgumentException("a " + kind + " needs a name, but got '" + path + "'");
    }
    return absolute;
  }

  static String name(String path) {
    return path.substring(path.lastIndexOf('/') + 1);
  }

  static Group parent(String path) {
    int end = path.lastIndexOf('/');
    return end <= 0 ? Group.ROOT : new Group(path.substring(0, end));
  }
}
