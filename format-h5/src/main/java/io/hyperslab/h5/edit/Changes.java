package io.hyperslab.h5.edit;

import static io.hyperslab.h5.disk.Source.UNDEFINED;

import io.hyperslab.h5.encode.Commit;
import io.hyperslab.h5.index.Chunk;
import io.hyperslab.pack.Shape;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What has changed since the last commit, and the order of rewrites in which other libraries can
 * open the file after each:
 *
 * <ol>
 *   <li>variables, which nothing depends on;
 *   <li>groups, outermost first, so that a dimension appears before its users;
 *   <li>scales, so that a time appears only when its record is whole.
 * </ol>
 *
 * <p>A variable that becomes or ceases to be a scale must change together with its group, or
 * netCDF-C would find a dimension twice or not at all. So the group first switches to a copy of the
 * new header, then the header itself is rewritten, and then the group switches back.
 */
final class Changes {
  private static final int GROUPS = Commit.HEADERS + 1;
  private static final int RECAST = Integer.MAX_VALUE - 2;
  private static final int SWITCH_BACK = Integer.MAX_VALUE - 1;
  private static final int SCALES = Integer.MAX_VALUE;

  /** New headers come deepest first, so that each is measured before a link needs its address. */
  private record Turn(long number, ObjectNode item) implements Comparable<Turn> {
    static Turn of(ObjectNode item) {
      if (item instanceof TypeNode && !item.header().isWritten()) {
        return new Turn(Long.MIN_VALUE, item);
      }
      boolean isScale = item instanceof DatasetNode dataset && dataset.isScale();
      return item.header().isWritten()
          ? new Turn(item instanceof GroupNode ? 1 : 0, item)
          : new Turn(-2L * item.depth() - (isScale ? 1 : 2), item);
    }

    @Override
    public int compareTo(Turn other) {
      return Long.compare(number, other.number);
    }
  }

  private final List<ObjectNode> changed = new ArrayList<>();
  private final List<ObjectNode> discarded = new ArrayList<>();
  private final List<Chunk> freed = new ArrayList<>();
  private final Set<DatasetNode> recast = new HashSet<>();
  private final Set<DatasetNode> numbered = new HashSet<>();

  private final Map<DatasetNode, Shape> committedShapes = new LinkedHashMap<>();
  private final Set<DatasetNode> cut = new HashSet<>();
  private boolean revises;

  void add(ObjectNode item) {
    if (!item.dirty) {
      item.dirty = true;
      changed.add(item);
    }
  }

  /** Notes a change that does more than append elements. */
  void revise() {
    revises = true;
  }

  /** Tells whether a reader of an earlier commit must not take this one in its place. */
  boolean revises() {
    return revises;
  }

  /** Notes that a dataset has grown from a shape. */
  void grew(DatasetNode dataset, Shape before) {
    if (!cut.contains(dataset)) {
      committedShapes.putIfAbsent(dataset, before);
    }
  }

  /** Notes that a dataset has been cut, after which it no longer writes to committed margins. */
  void cut(DatasetNode dataset) {
    cut.add(dataset);
  }

  /** Returns the shapes that datasets had at the last commit, before they grew. */
  Map<DatasetNode, Shape> committedShapes() {
    return committedShapes;
  }

  /** Notes that a variable has become, or has ceased to be, a scale. */
  void recast(DatasetNode variable) {
    recast.add(variable);
  }

  /** Notes that a scale has gained its number, which must be there before the group changes. */
  void numbered(DatasetNode scale) {
    numbered.add(scale);
  }

  /** Notes a deleted object whose space can be used again. Every part of it must be prepared. */
  void discard(ObjectNode item) {
    discarded.add(item);
  }

  /** Notes a chunk that no index holds any longer. */
  void free(Chunk chunk) {
    freed.add(chunk);
  }

  boolean isEmpty() {
    return changed.isEmpty();
  }

  /** Puts it all in a commit. On rank 0 only. */
  void save(Commit commit) throws IOException {
    var turns = new ArrayList<Turn>(changed.size());
    for (ObjectNode item : changed) {
      if (!item.isDeleted) {
        turns.add(Turn.of(item));
      }
    }
    turns.sort(null);
    var standIns = new HashMap<ObjectNode, Integer>();
    for (Turn turn : turns) {
      ObjectNode item = turn.item();
      byte[] block = item.encode(commit);
      int stage = stage(item);
      if (stage == RECAST) {
        item.standIn = commit.add(block);
        standIns.put(item, block.length);
        item.folder().put(item);
      }
      item.header().write(commit, stage, block);
    }
    switchBack(commit, standIns);
    for (ObjectNode item : discarded) {
      item.free(commit);
    }
    for (Chunk chunk : freed) {
      commit.freeData(chunk.address(), chunk.sizeBytes());
    }
  }

  private int stage(ObjectNode item) {
    if (!(item instanceof DatasetNode dataset)) {
      return GROUPS + item.depth();
    }
    if (recast.contains(dataset) && item.header().isWritten() && !item.isUnlinked) {
      return RECAST;
    }
    return dataset.isScale() && !numbered.contains(dataset) ? SCALES : Commit.HEADERS;
  }

  private static void switchBack(Commit commit, Map<ObjectNode, Integer> standIns)
      throws IOException {
    var groups = new HashSet<GroupNode>();
    for (var standIn : standIns.entrySet()) {
      ObjectNode item = standIn.getKey();
      commit.free(item.standIn, standIn.getValue());
      item.standIn = UNDEFINED;
      item.folder().put(item);
      groups.add(item.folder());
    }
    for (GroupNode group : groups) {
      group.header().write(commit, SWITCH_BACK, group.encode(commit));
    }
  }

  /** Starts afresh after a commit. On every rank. */
  void clear() {
    for (ObjectNode item : changed) {
      item.dirty = false;
    }
    changed.clear();
    discarded.clear();
    freed.clear();
    recast.clear();
    numbered.clear();
    cut.clear();
    revises = false;
  }
}
