package io.hyperslab.array;

import io.hyperslab.internal.arrays.format.Catalog;
import io.hyperslab.internal.text.NearestNames;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Link;
import io.hyperslab.schema.Node;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;

/** The errors for names that a file lacks, which offer the nearest that it has. */
record WrongNames(Path file, Catalog catalog) {
  /** A mistake must not cost a walk through all of a huge file. */
  private static final int MOST_GROUPS = 200;

  private static final int MOST_NAMES = 20_000;

  private interface Lister {
    List<String> paths(Group group, List<Link> links) throws IOException;
  }

  IllegalArgumentException variable(String path) {
    return missing("variable", path, (_, links) -> paths(links, Link.Kind.VARIABLE));
  }

  IllegalArgumentException group(String path) {
    return missing("group", path, (_, links) -> paths(links, Link.Kind.GROUP));
  }

  IllegalArgumentException dimension(String path) {
    return missing(
        "dimension",
        path,
        (group, _) -> catalog.dimensions(group).stream().map(Dimension::path).toList());
  }

  IllegalArgumentException attribute(Node owner, String name) throws IOException {
    List<String> known = catalog.attributes(owner).stream().map(Attribute::name).toList();
    return new IllegalArgumentException(
        "%s has no attribute '%s:%s'%s"
            .formatted(file, owner.path(), name, NearestNames.hint(name, known)));
  }

  private static List<String> paths(List<Link> links, Link.Kind kind) {
    return links.stream().filter(link -> link.kind() == kind).map(Link::path).toList();
  }

  private IllegalArgumentException missing(String kind, String path, Lister lister) {
    var known = new ArrayList<String>();
    var faults = new ArrayList<IOException>();
    var waiting = new ArrayDeque<>(List.of(Group.ROOT));
    var entered = new HashSet<>(List.of(catalog.rootId()));
    String other = "";
    try {
      Node found = catalog.find(Group.ROOT.resolve(path)).orElse(null);
      if (found != null && !kind.equals("dimension")) {
        other = found instanceof Group ? ", which is a group" : ", which is a variable";
      }
      // The group that was named, or the nearest above it, is the likeliest place.
      Group near = new Group(path).parent();
      while (!near.equals(Group.ROOT)
          && !(catalog.find(near.path()).orElse(null) instanceof Group)) {
        near = near.parent();
      }
      waiting.push(near);
    } catch (IOException e) {
      faults.add(e);
    }
    var listed = new HashSet<Group>();
    while (!waiting.isEmpty() && listed.size() < MOST_GROUPS && known.size() < MOST_NAMES) {
      Group group = waiting.pop();
      try {
        if (listed.add(group)) {
          List<Link> links = catalog.links(group);
          lister.paths(group, links).forEach(each -> known.add(each.substring(1)));
          links.stream()
              .filter(link -> link.kind() == Link.Kind.GROUP && entered.add(link.objectId()))
              .forEach(link -> waiting.add(new Group(link.path())));
        }
      } catch (IOException e) {
        faults.add(e);
      }
    }
    var error =
        new IllegalArgumentException(
            "%s has no %s '%s'%s%s"
                .formatted(file, kind, path, other, NearestNames.hint(path, known)));
    faults.forEach(error::addSuppressed);
    return error;
  }
}
