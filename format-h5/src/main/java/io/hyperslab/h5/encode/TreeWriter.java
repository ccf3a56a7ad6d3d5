package io.hyperslab.h5.encode;

import static io.hyperslab.h5.disk.Source.UNDEFINED;

import io.hyperslab.h5.disk.BTreeV2;
import io.hyperslab.h5.disk.Cursor;
import io.hyperslab.h5.disk.Source;
import io.hyperslab.h5.disk.Trail;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A version 2 B-tree held in memory. Saving writes the changed nodes to new space, since a parent
 * holds its children's counts and so no node can change alone. The layouts are in {@link BTreeV2}.
 */
final class TreeWriter {
  private static final int HEADER_BYTES = 38;

  /**
   * No node but the root may be emptier than this. The HDF5 library refills a node only when it
   * shrinks to exactly this share, and breaks the tree if one that started below it runs empty.
   */
  private static final int MERGE_PERCENT = 40;

  /** Compares what is sought with the record at an offset. */
  @FunctionalInterface
  interface Key {
    int compareTo(byte[] records, int offsetBytes);
  }

  /** Seeks the record that has a number in a field. */
  record Field(long sought, int atBytes, int widthBytes) implements Key {
    @Override
    public int compareTo(byte[] records, int offsetBytes) {
      return Long.compare(sought, Bytes.bitsAt(records, offsetBytes + atBytes, widthBytes));
    }
  }

  private final class Node {
    final int level;
    final byte[] records;
    final List<Node> children = new ArrayList<>(0);
    int count;
    long total;
    long address = UNDEFINED;
    boolean changed = true;

    Node(int level) {
      this.level = level;
      records = new byte[(capacity(level) + 1) * recordBytes];
    }

    /** Returns the record's index, or the complement of where it would go. */
    int search(Key key) {
      int low = 0;
      int high = count;
      while (low < high) {
        int middle = (low + high) >>> 1;
        int order = key.compareTo(records, middle * recordBytes);
        if (order == 0) {
          return middle;
        }
        low = order > 0 ? middle + 1 : low;
        high = order > 0 ? high : middle;
      }
      return ~low;
    }

    byte[] record(int index) {
      return Arrays.copyOfRange(records, index * recordBytes, (index + 1) * recordBytes);
    }

    void insert(int index, byte[] record) {
      int at = index * recordBytes;
      System.arraycopy(records, at, records, at + recordBytes, count++ * recordBytes - at);
      System.arraycopy(record, 0, records, at, recordBytes);
    }

    void recount() {
      total = count;
      for (Node child : children) {
        total += child.total;
      }
    }

    byte[] delete(int index) {
      byte[] record = record(index);
      int at = index * recordBytes;
      System.arraycopy(records, at + recordBytes, records, at, --count * recordBytes - at);
      return record;
    }

    void replace(int index, byte[] record) {
      System.arraycopy(record, 0, records, index * recordBytes, recordBytes);
    }
  }

  private final int type;
  private final int recordBytes;
  private final int nodeBytes;
  private final TreeShape shape;
  private final List<Long> retired = new ArrayList<>(0);
  private Node root;
  private long address = UNDEFINED;

  TreeWriter(int type, int recordBytes) {
    this.type = type;
    this.recordBytes = recordBytes;
    shape = TreeShape.of(recordBytes);
    nodeBytes = shape.nodeBytes;
    root = new Node(0);
  }

  int nodeBytes() {
    return nodeBytes;
  }

  long size() {
    return root.total;
  }

  private int capacity(int level) {
    return shape.capacities[level];
  }

  /** Returns a copy of the record that the key calls equal. */
  byte @Nullable [] find(Key key) {
    for (Node node = root; ; ) {
      int index = node.search(key);
      if (index >= 0 || node.level == 0) {
        return index >= 0 ? node.record(index) : null;
      }
      node = node.children.get(~index);
    }
  }

  /** Adds a record, or replaces the one that its key calls equal. */
  void put(Key key, byte[] record) {
    boolean isLast = put(root, key, record);
    if (root.count > capacity(root.level)) {
      var top = new Node(root.level + 1);
      top.children.add(root);
      split(top, 0, isLast);
      top.recount();
      root = top;
    }
  }

  /** Tells whether the record became the last below the node. */
  private boolean put(Node node, Key key, byte[] record) {
    node.changed = true;
    int found = node.search(key);
    if (found >= 0) {
      node.replace(found, record);
      return false;
    }
    boolean isLast = ~found == node.count;
    if (node.level == 0) {
      node.insert(~found, record);
      node.total++;
      return isLast;
    }
    Node child = node.children.get(~found);
    node.total -= child.total;
    isLast &= put(child, key, record);
    node.total += child.total;
    if (child.count > capacity(child.level)) {
      split(node, ~found, isLast);
    }
    return isLast;
  }

  /** Appending leaves the left node as full as it may, since nothing more is likely to go there. */
  private void split(Node parent, int index, boolean appending) {
    Node left = parent.children.get(index);
    var right = new Node(left.level);
    int kept = appending ? left.count - 1 - least(left.level) : left.count / 2;
    right.count = left.count - kept - 1;
    System.arraycopy(
        left.records, (kept + 1) * recordBytes, right.records, 0, right.count * recordBytes);
    if (left.level > 0) {
      List<Node> moved = left.children.subList(kept + 1, left.children.size());
      right.children.addAll(moved);
      moved.clear();
    }
    parent.insert(index, left.record(kept));
    parent.children.add(index + 1, right);
    left.count = kept;
    left.recount();
    right.recount();
  }

  private int least(int level) {
    return capacity(level) * MERGE_PERCENT / 100;
  }

  /** Removes the record that the key calls equal, if there is one. */
  void remove(Key key) {
    if (find(key) != null) {
      take(root, key);
      if (root.count == 0 && root.level > 0) {
        retire(root);
        root = root.children.getFirst();
      }
    }
  }

  /** Takes a record from below a node: with no key, the last. */
  private byte[] take(Node node, @Nullable Key key) {
    node.changed = true;
    node.total--;
    int found = key != null ? node.search(key) : node.level == 0 ? node.count - 1 : ~node.count;
    if (node.level == 0) {
      return node.delete(found);
    }
    int index = found >= 0 ? found : ~found;
    byte[] taken = found >= 0 ? node.record(found) : take(node.children.get(index), key);
    if (found >= 0) {
      node.replace(found, take(node.children.get(index), null));
    }
    if (node.children.get(index).count < least(node.level - 1)) {
      refill(node, Math.max(0, index - 1));
    }
    return taken;
  }

  /** Joins two neighbours if they fit in one node, and else moves a record to the emptier. */
  private void refill(Node parent, int index) {
    Node left = parent.children.get(index);
    Node right = parent.children.get(index + 1);
    left.changed = true;
    right.changed = true;
    if (left.count + right.count < capacity(left.level)) {
      left.insert(left.count, parent.delete(index));
      for (int i = 0; i < right.count; i++) {
        left.insert(left.count, right.record(i));
      }
      left.children.addAll(right.children);
      retire(parent.children.remove(index + 1));
    } else if (left.count < right.count) {
      left.insert(left.count, parent.record(index));
      parent.replace(index, right.delete(0));
      if (left.level > 0) {
        left.children.add(right.children.removeFirst());
      }
    } else {
      right.insert(0, parent.record(index));
      parent.replace(index, left.delete(left.count - 1));
      if (left.level > 0) {
        right.children.addFirst(left.children.removeLast());
      }
    }
    left.recount();
    right.recount();
  }

  private void retire(Node node) {
    if (node.address != UNDEFINED) {
      retired.add(node.address);
    }
  }

  private void freeRetired(Commit commit) {
    for (long node : retired) {
      commit.free(node, nodeBytes);
    }
    retired.clear();
  }

  /** Writes what has changed, and returns the header's address. */
  long save(Commit commit) throws IOException {
    if (root.changed) {
      freeRetired(commit);
      if (root.count == 0) {
        free(commit, root);
        root.address = UNDEFINED;
      }
      long rootAddress = root.count == 0 ? UNDEFINED : save(commit, root);
      root.changed = false;
      free(commit, address, HEADER_BYTES);
      Bytes out = Bytes.signed("BTHD").u8(0).u8(type).u32(nodeBytes).u16(recordBytes);
      out.u16(root.level)
          .u8(100)
          .u8(MERGE_PERCENT)
          .u64(rootAddress)
          .u16(root.count)
          .u64(root.total);
      address = commit.add(out.checksum().toArray());
    }
    return address;
  }

  private long save(Commit commit, Node node) throws IOException {
    if (node.changed) {
      node.changed = false;
      free(commit, node.address, nodeBytes);
      Bytes out = Bytes.signed(node.level == 0 ? "BTLF" : "BTIN").u8(0).u8(type);
      out.put(node.records, node.count * recordBytes);
      for (Node child : node.children) {
        out.u64(save(commit, child)).bits(child.count, shape.countWidth);
        out.bits(child.total, shape.totalWidths[node.level]);
      }
      node.address = commit.add(out.checksum().padTo(nodeBytes).toArray());
    }
    return node.address;
  }

  /** Gives up all that the tree has in the file. */
  void free(Commit commit) {
    freeRetired(commit);
    free(commit, address, HEADER_BYTES);
    free(commit, root);
    address = UNDEFINED;
    root = new Node(0);
  }

  private void free(Commit commit, Node node) {
    free(commit, node.address, nodeBytes);
    for (Node child : node.children) {
      free(commit, child);
    }
  }

  private static void free(Commit commit, long stored, long sizeBytes) {
    if (stored != UNDEFINED) {
      commit.free(stored, sizeBytes);
    }
  }

  /** Returns every record, in no order. */
  List<byte[]> records() {
    var all = new ArrayList<byte[]>();
    var nodes = new ArrayList<>(List.of(root));
    while (!nodes.isEmpty()) {
      Node node = nodes.removeLast();
      nodes.addAll(node.children);
      for (int i = 0; i < node.count; i++) {
        all.add(node.record(i));
      }
    }
    return all;
  }

  /** Takes over a stored tree, if it has this one's parameters, and tells whether it did. */
  boolean load(Source source, long headerAddress) throws IOException {
    Cursor in = source.readChecked(headerAddress, HEADER_BYTES, "a version 2 B-tree header");
    in.signature("BTHD").version(0, 0);
    if (in.u8() != type || in.u32() != nodeBytes || in.u16() != recordBytes) {
      return false;
    }
    int depth = in.u16();
    in.require(depth < shape.capacities.length && capacity(depth) > 0, "is too deep");
    long rootAddress = in.skip(2).address();
    if (rootAddress != UNDEFINED) {
      root = load(source, new Trail(source, "a version 2 B-tree"), rootAddress, depth, in.u16());
    }
    address = headerAddress;
    root.changed = false;
    return true;
  }

  private Node load(Source source, Trail trail, long nodeAddress, int level, long count)
      throws IOException {
    trail.enter(nodeAddress, nodeBytes);
    Cursor whole = source.read(nodeAddress, nodeBytes, "a version 2 B-tree node");
    whole.require(count <= capacity(level), "cannot hold its records");
    long pointerBytes = level == 0 ? 0 : Long.BYTES + shape.countWidth + shape.totalWidths[level];
    Cursor in =
        whole.checked(TreeShape.OVERHEAD_BYTES + count * recordBytes + (count + 1) * pointerBytes);
    in.signature(level == 0 ? "BTLF" : "BTIN").skip(2);
    var node = new Node(level);
    node.address = nodeAddress;
    node.changed = false;
    node.count = (int) count;
    System.arraycopy(in.bytes(count * recordBytes), 0, node.records, 0, node.count * recordBytes);
    for (int i = 0; level > 0 && i <= count; i++) {
      node.children.add(load(source, trail, in.address(), level - 1, in.bits(shape.countWidth)));
      in.skip(shape.totalWidths[level]);
    }
    node.recount();
    return node;
  }
}
