package io.hyperslab.h5.disk;

import io.hyperslab.CorruptFileException;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * A version 1 B-tree, which indexes old groups and chunks.
 *
 * <pre>
 * node = "TREE" type level count:2 left right (key child)* key
 * </pre>
 *
 * @param type 0 for a group's symbol table nodes, 1 for chunks
 */
public record BTreeV1(Source source, long rootAddress, int type, int keyBytes) {
  private static final String NAME = "a version 1 B-tree node";
  private static final int ANY_LEVEL = -1;

  /** A child of a leaf, and the key before it. */
  public record Entry(Cursor key, long address) {}

  private record Node(int level, int count, Cursor entries) {}

  /**
   * Returns the last leaf entry whose key the probe does not place after what it seeks. A node's
   * first key is only a lower bound, so the probe does not see it, and the caller checks the
   * result.
   */
  public @Nullable Entry floor(Probe probe) throws IOException {
    Node node = node(rootAddress, ANY_LEVEL);
    while (node.count() > 0) {
      int low = 0;
      int high = node.count() - 1;
      while (low < high) {
        int middle = (low + high + 1) >>> 1;
        if (probe.compareTo(key(node, middle)) >= 0) {
          low = middle;
        } else {
          high = middle - 1;
        }
      }
      Entry entry = entry(node, low);
      if (node.level() == 0) {
        return entry;
      }
      node = node(entry.address(), node.level() - 1);
    }
    return null;
  }

  /** Visits the leaf entries in order, and tells whether it reached the end. */
  public boolean forEach(Trail trail, Visitor<Entry> visitor) throws IOException {
    return walk(rootAddress, ANY_LEVEL, trail, visitor);
  }

  private boolean walk(long address, int level, Trail trail, Visitor<Entry> visitor)
      throws IOException {
    Node node = node(address, level);
    trail.enter(address, node.entries().remaining());
    // The leaves of a group's tree lead to more metadata, and those of a chunk index to data.
    if (source.isRemote() && (node.level() > 0 || type == 0)) {
      long[] children = new long[node.count()];
      for (int i = 0; i < children.length; i++) {
        children[i] = entry(node, i).address();
      }
      source.expect(children);
    }
    for (int i = 0; i < node.count(); i++) {
      Entry entry = entry(node, i);
      boolean more =
          node.level() == 0
              ? visitor.visit(entry)
              : walk(entry.address(), node.level() - 1, trail, visitor);
      if (!more) {
        return false;
      }
    }
    return true;
  }

  private Node node(long address, int expectedLevel) throws IOException {
    long prefixBytes = 8 + 2L * source.addressBytes();
    Cursor in = source.cached(address, prefixBytes, NAME).signature("TREE");
    in.require(in.u8() == type, "belongs to another kind of tree");
    int level = in.u8();
    if (expectedLevel == ANY_LEVEL ? level > Limits.TREE_DEPTH : level != expectedLevel) {
      throw in.corrupt("has the wrong level " + level + "; the tree has a loop or is damaged");
    }
    int count = in.u16();
    in.require(count > 0 || expectedLevel == ANY_LEVEL, "is empty");
    return new Node(level, count, source.cached(address + prefixBytes, count * entryBytes(), NAME));
  }

  private Cursor key(Node node, int index) throws CorruptFileException {
    return node.entries().seek(index * entryBytes());
  }

  private Entry entry(Node node, int index) throws CorruptFileException {
    Cursor in = key(node, index);
    return new Entry(in.slice(keyBytes, NAME), in.address());
  }

  private long entryBytes() {
    return (long) keyBytes + source.addressBytes();
  }
}
