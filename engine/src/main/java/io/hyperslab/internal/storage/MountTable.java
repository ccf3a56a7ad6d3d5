package io.hyperslab.internal.storage;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;

/**
 * Linux's {@code /proc/self/mountinfo}. The JDK takes the first mount listed at a folder, which is
 * the one underneath where there are two, as with NFS under autofs.
 *
 * <pre>
 * line = id parentId device root folder options tag* "-" type source options
 * </pre>
 */
final class MountTable {
  private record Mount(String id, String parentId, String folder, String type) {}

  private MountTable() {}

  /** Returns the type of the file system that a real path leads to, by following it down. */
  static Optional<String> typeAt(String table, String path) {
    var onTheWay = new ArrayList<Mount>();
    var ids = new HashSet<String>();
    for (String line : table.split("\n", -1)) {
      List<String> fields = List.of(line.split(" ", -1));
      int dash = fields.indexOf("-");
      if (dash > 5 && dash + 1 < fields.size()) {
        String folder = unescaped(fields.get(4));
        ids.add(fields.get(0));
        if (folder.equals("/") || (path + "/").startsWith(folder + "/")) {
          onTheWay.add(new Mount(fields.get(0), fields.get(1), folder, fields.get(dash + 1)));
        }
      }
    }
    Mount reached = null;
    for (int depth = 0; depth < onTheWay.size(); depth++) {
      Mount next = null;
      for (Mount mount : onTheWay) {
        boolean isTop = !ids.contains(mount.parentId) || mount.parentId.equals(mount.id);
        boolean follows = reached == null ? isTop : !isTop && mount.parentId.equals(reached.id);
        // The mount that the path meets first hides those further down.
        if (follows && (next == null || mount.folder.length() <= next.folder.length())) {
          next = mount;
        }
      }
      if (next == null) {
        break;
      }
      reached = next;
    }
    return reached == null ? Optional.empty() : Optional.of(reached.type);
  }

  private static String unescaped(String field) {
    return field
        .replace("\\040", " ")
        .replace("\\011", "\t")
        .replace("\\012", "\n")
        .replace("\\134", "\\");
  }
}
