package io.hyperslab.internal.text;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.TreeMap;

/** Finds the names that a wrong one was probably meant to be. */
public final class NearestNames {
  private static final int MOST_OFFERED = 3;
  private static final int MOST_LISTED = 10;
  private static final int MOST_COMPARED_CHARACTERS = 128;
  private static final int FAR = Integer.MAX_VALUE;

  private NearestNames() {}

  /**
   * Returns the end of a message: "; did you mean 'a' or 'b'?", or if none is near, "; it has 'a',
   * 'b' and 'c'". Of a path, the last step counts most.
   */
  public static String hint(String wanted, Collection<String> known) {
    var byDistance = new TreeMap<Integer, List<String>>();
    for (String name : known) {
      int distance = distance(lastStep(wanted), lastStep(name));
      if (distance != FAR) {
        int elsewhere = groupOf(wanted).equals(groupOf(name)) ? 0 : 1;
        byDistance.computeIfAbsent(2 * distance + elsewhere, _ -> new ArrayList<>()).add(name);
      }
    }
    if (!byDistance.isEmpty()) {
      List<String> nearest = byDistance.firstEntry().getValue();
      return "; did you mean " + list(nearest.stream().limit(MOST_OFFERED).toList(), "or") + "?";
    }
    if (known.size() > MOST_LISTED) {
      return "; it has " + list(known.stream().limit(MOST_LISTED).toList(), "") + " and more";
    }
    return known.isEmpty() ? "" : "; it has " + list(List.copyOf(known), "and");
  }

  private static String list(List<String> names, String lastJoint) {
    var text = new StringBuilder();
    for (int i = 0; i < names.size(); i++) {
      boolean last = i == names.size() - 1 && !lastJoint.isEmpty();
      text.append(i == 0 ? "" : last ? " " + lastJoint + " " : ", ");
      text.append('\'').append(Terminal.safe(names.get(i))).append('\'');
    }
    return text.toString();
  }

  private static String groupOf(String path) {
    String group = path.substring(0, path.lastIndexOf('/') + 1);
    return group.startsWith("/") ? group.substring(1) : group;
  }

  private static String lastStep(String path) {
    int start = path.lastIndexOf('/') + 1;
    return path.substring(start, Math.min(path.length(), start + MOST_COMPARED_CHARACTERS))
        .toLowerCase(Locale.ROOT);
  }

  /** A third of a name may be mistyped. One that is part of the other, as lat is, is near too. */
  private static int distance(String wanted, String name) {
    int shorter = Math.min(wanted.length(), name.length());
    int longer = Math.max(wanted.length(), name.length());
    int allowed = Math.min((longer + 1) / 3, shorter - 1);
    int edits = longer - shorter > allowed ? FAR : edits(wanted, name);
    if (edits <= allowed) {
      return edits;
    }
    return shorter >= 3 && (name.contains(wanted) || wanted.contains(name)) ? 2 : FAR;
  }

  /** Counts the characters to add, drop, change or swap with their neighbours. */
  private static int edits(String from, String to) {
    int[][] cost = new int[from.length() + 1][to.length() + 1];
    for (int i = 0; i <= from.length(); i++) {
      for (int j = 0; j <= to.length(); j++) {
        if (i == 0 || j == 0) {
          cost[i][j] = i + j;
          continue;
        }
        int changed = cost[i - 1][j - 1] + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
        cost[i][j] = Math.min(changed, Math.min(cost[i - 1][j], cost[i][j - 1]) + 1);
        if (i > 1
            && j > 1
            && from.charAt(i - 1) == to.charAt(j - 2)
            && from.charAt(i - 2) == to.charAt(j - 1)) {
          cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
        }
      }
    }
    return cost[from.length()][to.length()];
  }
}
