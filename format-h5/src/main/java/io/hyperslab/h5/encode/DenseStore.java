package io.hyperslab.h5.encode;

import static io.hyperslab.h5.disk.Source.UNDEFINED;
import static java.util.Objects.requireNonNull;

import io.hyperslab.h5.disk.Lookup3;
import io.hyperslab.h5.disk.Source;
import io.hyperslab.h5.message.InfoMessage;
import io.hyperslab.internal.text.Utf8;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Links or attributes that have left their header: a fractal heap of messages, indexed by the hash
 * of their names and perhaps by creation order. Messages can be added and replaced.
 *
 * <pre>
 * link name = hash:4 id:7        attribute name  = id:8 flags order:4 hash:4
 * link order = order:8 id:7      attribute order = id:8 flags order:4
 * </pre>
 */
final class DenseStore {
  private final boolean ofLinks;
  private final HeapWriter heap;
  private final TreeWriter byName;
  private final @Nullable TreeWriter byOrder;

  /** Each live message's name under its heap id, to order names whose hashes collide. */
  private final Map<Long, String> names = new HashMap<>();

  private boolean changed;

  private DenseStore(boolean ofLinks, boolean indexesOrder, HeapWriter heap) {
    this.ofLinks = ofLinks;
    this.heap = heap;
    byName = ofLinks ? new TreeWriter(5, 11) : new TreeWriter(8, 17);
    byOrder = !indexesOrder ? null : ofLinks ? new TreeWriter(6, 15) : new TreeWriter(9, 13);
  }

  static DenseStore create(Commit commit, boolean ofLinks, boolean indexesOrder) {
    return new DenseStore(ofLinks, indexesOrder, HeapWriter.create(commit, idBytes(ofLinks)));
  }

  /** Takes over a stored set, with its names by heap id, unless another library has shaped it. */
  static @Nullable DenseStore load(
      Source source, InfoMessage info, boolean ofLinks, Map<Long, String> names)
      throws IOException {
    HeapWriter heap = HeapWriter.load(source, info.heapAddress(), idBytes(ofLinks));
    if (heap == null) {
      return null;
    }
    names.keySet().forEach(heap::keep);
    var store = new DenseStore(ofLinks, info.orderIndexAddress() != UNDEFINED, heap);
    store.names.putAll(names);
    boolean loaded =
        store.byName.load(source, info.nameIndexAddress())
            && (store.byOrder == null || store.byOrder.load(source, info.orderIndexAddress()));
    return loaded ? store : null;
  }

  static int idBytes(boolean ofLinks) {
    return ofLinks ? 7 : 8;
  }

  /** Adds a message, or replaces the one that has its name and order. */
  void put(Commit commit, String name, long order, byte[] message) throws IOException {
    long id = heap.add(commit, message);
    byte[] text = Utf8.encode(name);
    long hash = Integer.toUnsignedLong(Lookup3.hash(text));
    TreeWriter.Key key =
        (records, at) -> {
          int byHash = Long.compare(hash, Bytes.bitsAt(records, at + (ofLinks ? 0 : 13), 4));
          return byHash != 0
              ? byHash
              : Arrays.compareUnsigned(
                  text, Utf8.encode(requireNonNull(names.get(id(records, at)))));
        };
    byte[] replaced = byName.find(key);
    Bytes ordered =
        ofLinks ? new Bytes().u64(order).bits(id, 7) : new Bytes().u64(id).u8(0).u32(order);
    if (byOrder != null) {
      byOrder.put((records, at) -> Long.compare(order, order(records, at)), ordered.toArray());
    }
    byName.put(key, (ofLinks ? new Bytes().u32(hash).bits(id, 7) : ordered.u32(hash)).toArray());
    if (replaced != null) {
      names.remove(id(replaced, 0));
    }
    names.put(id, name);
    changed = true;
  }

  private long id(byte[] records, int at) {
    return Bytes.bitsAt(records, at + (ofLinks ? 4 : 0), idBytes(ofLinks));
  }

  private long order(byte[] records, int at) {
    return ofLinks ? Bytes.bitsAt(records, at, 8) : Bytes.bitsAt(records, at + 9, 4);
  }

  /** Gives up all that the store has in the file. */
  void free(Commit commit) {
    heap.free(commit);
    byName.free(commit);
    if (byOrder != null) {
      byOrder.free(commit);
    }
  }

  /** Writes what has changed, and adds the addresses that end an info message. */
  void save(Commit commit, Bytes info) throws IOException {
    info.u64(changed ? heap.save(commit) : heap.address()).u64(byName.save(commit));
    if (byOrder != null) {
      info.u64(byOrder.save(commit));
    }
    changed = false;
  }
}
