package io.hyperslab.h5.edit;

import static java.util.Objects.requireNonNull;

import io.hyperslab.CorruptFileException;
import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.h5.encode.Table;
import io.hyperslab.internal.ranks.vote.Agreement.Step;
import io.hyperslab.schema.Node;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The removal of one link, and of all that only it leads to. Building one checks everything and
 * changes nothing. It is local, and gives the same result on every rank.
 */
final class Deletion implements Step {
  private final Model model;
  private final Scales scales;
  private final GroupNode folder;
  private final String name;
  private final @Nullable DimensionNode namesake;

  /** How many of its links each object loses. */
  private final Map<ObjectNode, Long> losses = new LinkedHashMap<>();

  private final Set<ObjectNode> deleted = new LinkedHashSet<>();
  private final Set<ObjectNode> discarded = new LinkedHashSet<>();
  private final Set<DimensionNode> shortened = new LinkedHashSet<>();

  Deletion(Model model, Scales scales, Node node) throws IOException {
    this.model = model;
    this.scales = scales;
    folder = model.folder(node.parent());
    String linkName = requireNonNull(folder.linkNameOf(node.name()));
    name = model.shown(linkName);
    folder.prepareLinks();
    var pending = new ArrayDeque<GroupNode>();
    lose(folder.target(folder.link(linkName)), pending);
    while (!pending.isEmpty()) {
      GroupNode group = pending.pop();
      for (Table.Row<Table.Content> row : group.prepareLinks().rows()) {
        lose(readable(group, row.content()), pending);
      }
    }
    for (ObjectNode item : deleted) {
      prepare(item, node);
    }
    namesake = folder.axis(name);
    if (namesake != null) {
      scales.prepareBinding(namesake, false);
    }
  }

  private static @Nullable ObjectNode readable(GroupNode group, Table.Content link)
      throws IOException {
    try {
      return group.target(link);
    } catch (CorruptFileException | UnsupportedFeatureException _) {
      return null; // It goes with its group, and keeps its space.
    }
  }

  private void lose(@Nullable ObjectNode item, Deque<GroupNode> pending) throws IOException {
    // A named type keeps its space, since objects elsewhere may share it.
    if (item == null || item instanceof TypeNode || deleted.contains(item)) {
      return;
    }
    item.prepare();
    long lost = losses.getOrDefault(item, 0L) + 1;
    if (lost < item.header().linkCount()) {
      losses.put(item, lost);
    } else if (item.parent != null) {
      losses.remove(item);
      deleted.add(item);
      if (item instanceof GroupNode group) {
        pending.push(group);
      }
    }
  }

  private void prepare(ObjectNode item, Node top) throws IOException {
    if (item instanceof GroupNode group) {
      for (DimensionNode axis : group.axes()) {
        for (DatasetNode user : axis.users()) {
          if (!deleted.contains(user)) {
            throw model.refusal(
                top.path(),
                "it cannot be deleted while '%s' has its dimension '%s'"
                    .formatted(user.path(), axis.dimension().path()));
          }
        }
      }
    } else if (item instanceof DatasetNode dataset) {
      for (DimensionNode axis : dataset.axes) {
        if (axis != null && !deleted.contains(axis.folder)) {
          scales.prepareUse(axis);
          if (!model.netCdf && axis.fixedLength.isEmpty() && shortened.add(axis)) {
            axis.users();
          }
        }
      }
    }
    if ((model.isOwn || item.stored == null) && canFree(item)) {
      discarded.add(item);
    }
  }

  private static boolean canFree(ObjectNode item) throws IOException {
    try {
      item.prepareAttributes();
      if (item instanceof DatasetNode dataset) {
        dataset.prepareData();
      }
      return true;
    } catch (UnsupportedFeatureException _) {
      return false; // It keeps its space.
    }
  }

  @Override
  public void run() throws IOException {
    if (namesake != null) {
      scales.release(namesake);
    }
    folder.unlink(requireNonNull(folder.linkNameOf(name)));
    for (ObjectNode item : deleted) {
      item.isDeleted = true;
    }
    for (var loss : losses.entrySet()) {
      ObjectNode item = loss.getKey();
      item.header().unlink(loss.getValue());
      item.isUnlinked |= item.parent != null && item.parent.isDeleted;
      model.touch(item);
    }
    for (ObjectNode item : deleted) {
      if (item instanceof DatasetNode dataset) {
        for (DimensionNode axis : dataset.axes) {
          if (axis != null) {
            axis.remove(dataset);
          }
        }
        scales.attach(dataset);
      }
    }
    for (ObjectNode item : discarded) {
      model.changes().discard(item);
    }
    model.forgetPaths();
    if (namesake != null) {
      scales.bind(namesake);
    }
    for (DimensionNode axis : shortened) {
      axis.measure();
    }
  }
}
