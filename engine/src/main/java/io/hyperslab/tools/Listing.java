package io.hyperslab.tools;

import io.hyperslab.HyperslabException;
import io.hyperslab.array.ArrayFile;
import io.hyperslab.internal.arrays.request.FileInternals;
import io.hyperslab.internal.ranks.vote.Causes;
import io.hyperslab.internal.text.Terminal;
import io.hyperslab.pack.Datatype;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Filter;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Link;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/**
 * Prints a file's groups as a tree, with each variable's type, shape, stored size, chunks and
 * filters. It reads no data. The text is for people, and its layout may change. Independent.
 */
public final class Listing {
  private static final int COLUMNS = 5;
  private static final int SIZE_COLUMN = 3;

  /** A longer cell pushes the rest of its own line aside, and not that of every line. */
  private static final int WIDEST_CELL = 44;

  private final ArrayFile file;
  private final Appendable out;
  private final Problems problems = new Problems();
  private final Map<Group, List<Link>> members = new HashMap<>();
  private final Map<Long, String> firstNames = new HashMap<>();

  private Listing(ArrayFile file, Appendable out) throws IOException {
    this.file = file;
    this.out = out;
    for (Link link : file.links()) {
      members.computeIfAbsent(new Group(link.path()).parent(), _ -> new ArrayList<>()).add(link);
      if (link.kind() == Link.Kind.GROUP) {
        firstNames.putIfAbsent(link.objectId(), link.path());
      }
    }
  }

  /**
   * Prints the tree.
   *
   * @throws HyperslabException after the rest is printed, if some part cannot be read
   */
  public static void print(ArrayFile file, Appendable target) throws IOException {
    var listing = new Listing(file, target);
    String kind = file.format().id().equals("hdf5") ? "HDF5" : Cdl.kind(file);
    target.append(Terminal.field(file.path().getFileName() + ": " + kind)).append('\n');
    listing.printMembers(listing.members.getOrDefault(Group.ROOT, List.of()), "", 0);
    if (!listing.problems.isEmpty()) {
      throw new HyperslabException(file.path() + ": cannot read " + listing.problems);
    }
  }

  /** Groups come last, so that a group's variables form one table. */
  private void printMembers(List<Link> links, String margin, int depth) throws IOException {
    var groups = new ArrayList<Link>();
    var rows = new ArrayList<List<String>>();
    for (Link link : links) {
      if (link.kind() == Link.Kind.GROUP) {
        groups.add(link);
      } else {
        rows.add(row(link).stream().map(Terminal::field).toList());
      }
    }
    int[] widths = new int[COLUMNS];
    for (List<String> row : rows) {
      for (int i = 0; row.size() == COLUMNS && i < COLUMNS; i++) {
        widths[i] =
            Math.max(widths[i], row.get(i).length() > WIDEST_CELL ? 0 : row.get(i).length());
      }
    }
    int left = links.size();
    for (List<String> row : rows) {
      printLine(margin, --left == 0, aligned(row, widths));
    }
    for (Link group : groups) {
      printGroup(group, margin, --left == 0, depth + 1);
    }
  }

  private void printGroup(Link link, String margin, boolean isLast, int depth) throws IOException {
    String label = link.name() + "/";
    var group = new Group(link.path());
    List<Link> inside = members.getOrDefault(group, List.of());
    if (depth > CdlPrinter.MAX_DEPTH) {
      label += "  " + unreadable(link, "groups are nested over " + CdlPrinter.MAX_DEPTH + " deep");
      inside = List.of();
    } else if (inside.isEmpty() && hasMembers(group)) {
      // Only the root has a first name that is no link.
      String first = firstNames.getOrDefault(link.objectId(), "/");
      label += " is " + (members.containsKey(new Group(first)) ? first : "/");
    }
    printLine(margin, isLast, Terminal.field(label));
    printMembers(inside, margin + (isLast ? "    " : "│   "), depth);
  }

  private boolean hasMembers(Group group) throws IOException {
    try {
      return !file.links(group).isEmpty();
    } catch (HyperslabException _) {
      return false; // It is listed as unreadable too.
    }
  }

  private void printLine(String margin, boolean isLast, String text) throws IOException {
    out.append(margin).append(isLast ? "└── " : "├── ").append(text).append('\n');
  }

  private static String aligned(List<String> row, int[] widths) {
    var line = new StringBuilder();
    int last = row.size() - (row.getLast().isEmpty() ? 2 : 1);
    for (int i = 0; i <= last; i++) {
      int room = Math.max(0, widths[i] - row.get(i).length());
      line.repeat(' ', i == SIZE_COLUMN ? room : 0).append(row.get(i));
      line.repeat(' ', i == last ? 0 : i == SIZE_COLUMN ? 2 : room + 2);
    }
    return line.toString();
  }

  private List<String> row(Link link) throws IOException {
    if (link.kind() == Link.Kind.UNREADABLE) {
      return List.of(link.name(), unreadable(link, link.detail()));
    }
    if (link.kind() != Link.Kind.VARIABLE) {
      return List.of(link.name(), "-> " + link.detail());
    }
    try {
      return row(file.variable(link.path()));
    } catch (HyperslabException e) {
      return List.of(link.name(), unreadable(link, Causes.describe(e)));
    }
  }

  private List<String> row(Variable variable) throws IOException {
    Shape shape = file.shape(variable);
    boolean isUnfollowed = FileInternals.isUnfollowed(file, variable);
    long storedBytes = isUnfollowed ? 0 : file.storedBytes(variable);
    var storage = new StringJoiner(", ");
    if (isUnfollowed) {
      storage.add("data elsewhere, which --follow-links reads");
    }
    if (variable.encoding().chunk().isPresent()) {
      storage.add("chunks " + TypeText.of(variable.encoding().chunk().get()));
    }
    for (Filter filter : variable.encoding().filters()) {
      storage.add(filter.toString());
    }
    ValueType type = variable.type();
    double plainBytes =
        (double) shape.elementCount() * type.datatype().map(Datatype::sizeBytes).orElse(0L);
    if (!variable.encoding().filters().isEmpty() && storedBytes > 0 && plainBytes > 0) {
      storage.add(tenths(100 * (double) storedBytes / plainBytes) + "% of " + size(plainBytes));
    }
    return List.of(
        variable.name(),
        TypeText.of(type),
        axes(variable, shape),
        size((double) storedBytes),
        storage.toString());
  }

  private static String axes(Variable variable, Shape shape) {
    var text = new StringJoiner(", ", "(", ")");
    for (int axis = 0; axis < shape.rank(); axis++) {
      Dimension dimension = variable.dimensions().get(axis);
      String name = dimension.isAnonymous() ? "" : dimension.name() + "=";
      text.add(name + shape.length(axis) + (dimension.isUnlimited() ? "+" : ""));
    }
    return text.toString();
  }

  private static String size(double bytes) {
    int power = Math.max(0, Math.getExponent(bytes) / 10);
    return power == 0
        ? (long) bytes + " B"
        : tenths(Math.scalb(bytes, -10 * power)) + " " + "KMGTPEZYRQ".charAt(power - 1) + "iB";
  }

  private static String tenths(double value) {
    long tenths = Math.round(value * 10);
    return tenths / 10 + "." + tenths % 10;
  }

  private String unreadable(Link link, String why) {
    problems.add(link.path() + ": " + why);
    return "cannot be read: " + why;
  }
}
