package io.hyperslab.h5.encode;

import static io.hyperslab.h5.disk.Source.UNDEFINED;
import static java.util.Objects.requireNonNull;

import io.hyperslab.h5.disk.Lookup3;
import io.hyperslab.h5.disk.Source;
import io.hyperslab.h5.encode.Table.Content;
import io.hyperslab.h5.encode.Table.Row;
import io.hyperslab.h5.message.InfoMessage;
import io.hyperslab.internal.text.Utf8;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Links or attributes that have left their header: a fractal heap of messages, indexed by the hash
 * of their names and perhaps by creation order. A message that is replaced stays in the heap, since
 * the last commit points to it; once a third of the heap is such waste, the store is built anew.
 *
 * <pre>
 * link name = hash:4 id:7        attribute name  = id:8 flags order:4 hash:4
 * link order = order:8 id:7      attribute order = id:8 flags order:4
 * </pre>
 */
final class DenseStore {
  private static final int TOLERATED_WASTE_BYTES = 4096;

  /** A message in the store, which is also its key in the index by name. */
  private final class Slot implements TreeWriter.Key {
    final byte[] name;
    final long hash;
    final long order;
    final int flags;
    final long id;

    Slot(Row<?> row, long id) {
      this.id = id;
      name = Utf8.encode(row.name());
      hash = Integer.toUnsignedLong(Lookup3.hash(name));
      order = row.order();
      flags = row.flags();
    }

    @Override
    public int compareTo(byte[] records, int at) {
      int byHash = Long.compare(hash, Bytes.bitsAt(records, at + (ofLinks ? 0 : 13), 4));
      if (byHash != 0) {
        return byHash;
      }
      long other = ofLinks ? Bytes.bitsAt(records, at + 4, 7) : Bytes.bitsAt(records, at, 8);
      Slot stored = requireNonNull(byId.get(other | (ofLinks ? 0 : records[at + 8])));
      return Arrays.compareUnsigned(name, stored.name);
    }

    TreeWriter.Key orderKey() {
      return new TreeWriter.Field(order, ofLinks ? 0 : 9, ofLinks ? 8 : 4);
    }

    /** A shared message lies in another heap, so its flag fills a bit that ids leave clear. */
    long identity() {
      return id | flags;
    }

    long sizeBytes() {
      return flags == 0 ? heap.sizeBytes(id) : 0;
    }
  }

  private final boolean ofLinks;
  private final HeapWriter heap;
  private final TreeWriter byName;
  private final @Nullable TreeWriter byOrder;
  private final Map<String, Slot> slots = new HashMap<>();
  private final Map<Long, Slot> byId = new HashMap<>();
  private long liveBytes;
  private long wastedBytes;

  private DenseStore(boolean ofLinks, boolean indexesOrder, HeapWriter heap) {
    this.ofLinks = ofLinks;
    this.heap = heap;
    byName = ofLinks ? new TreeWriter(5, 11) : new TreeWriter(8, 17);
    byOrder = !indexesOrder ? null : ofLinks ? new TreeWriter(6, 15) : new TreeWriter(9, 13);
  }

  static <T extends Content> DenseStore create(
      Commit commit, boolean ofLinks, boolean indexesOrder, List<Row<T>> rows) throws IOException {
    var store = new DenseStore(ofLinks, indexesOrder, HeapWriter.create(commit, idBytes(ofLinks)));
    for (Row<T> row : rows) {
      store.put(commit, row, row.content().message(commit, row.name(), row.order()));
    }
    return store;
  }

  /** Takes over a stored set, with its rows by heap id, unless another library has shaped it. */
  static <T> @Nullable DenseStore load(
      Source source, InfoMessage info, boolean ofLinks, Map<Long, Row<T>> rows) throws IOException {
    HeapWriter heap = HeapWriter.load(source, info.heapAddress(), idBytes(ofLinks));
    if (heap == null) {
      return null;
    }
    var store = new DenseStore(ofLinks, info.orderIndexAddress() != UNDEFINED, heap);
    for (var row : rows.entrySet()) {
      if (row.getValue().flags() != 0 || !heap.keep(row.getKey())) {
        return null;
      }
      store.enter(row.getValue().name(), store.new Slot(row.getValue(), row.getKey()));
    }
    store.wastedBytes = heap.estimateWaste();
    boolean loaded =
        store.byName.load(source, info.nameIndexAddress())
            && store.byName.size() == rows.size()
            && (store.byOrder == null || store.byOrder.load(source, info.orderIndexAddress()));
    return loaded ? store : null;
  }

  private static int idBytes(boolean ofLinks) {
    return ofLinks ? 7 : 8;
  }

  /** Brings some names up to date, unless it is time for a new store, and tells whether it did. */
  <T extends Content> boolean update(
      Commit commit, Collection<String> names, Map<String, Row<T>> rows) throws IOException {
    var messages = new HashMap<String, byte[]>();
    long outdatedBytes = 0;
    for (String name : names) {
      Row<T> row = rows.get(name);
      Slot old = slots.get(name);
      byte[] message = row == null ? null : row.content().message(commit, name, row.order());
      if (message != null) {
        messages.put(name, message);
      }
      outdatedBytes += old == null || lengthens(old, row, message) ? 0 : old.sizeBytes();
    }
    long mostBytes = Math.max(TOLERATED_WASTE_BYTES, (liveBytes - outdatedBytes) / 2);
    if (outdatedBytes > 0 && wastedBytes + outdatedBytes > mostBytes) {
      return false;
    }
    // A renamed message keeps its order, so every old name must leave that index first.
    for (String name : names) {
      Slot old = slots.get(name);
      if (old != null && !lengthens(old, rows.get(name), messages.get(name))) {
        remove(name, old);
      }
    }
    for (String name : names) {
      byte[] message = messages.get(name);
      Slot old = slots.get(name);
      if (message != null && old != null) {
        liveBytes += message.length - old.sizeBytes();
        heap.lengthen(commit, old.id, message);
      } else if (message != null) {
        put(commit, requireNonNull(rows.get(name)), message);
      }
    }
    return true;
  }

  private boolean lengthens(Slot old, @Nullable Row<?> row, byte @Nullable [] message) {
    return row != null
        && message != null
        && row.order() == old.order
        && heap.canLengthen(old.id, message);
  }

  private <T extends Content> void put(Commit commit, Row<T> row, byte[] message)
      throws IOException {
    long id =
        row.flags() == 0
            ? heap.add(commit, message, row.content().grows())
            : Bytes.bitsAt(message, 2, Long.BYTES);
    var slot = new Slot(row, id);
    enter(row.name(), slot);
    Bytes ordered =
        ofLinks
            ? new Bytes().u64(slot.order).bits(id, 7)
            : new Bytes().u64(id).u8(slot.flags).u32(slot.order < 0 ? 0xffff : slot.order);
    if (byOrder != null) {
      byOrder.put(slot.orderKey(), ordered.toArray());
    }
    Bytes named = ofLinks ? new Bytes().u32(slot.hash).bits(id, 7) : ordered.u32(slot.hash);
    byName.put(slot, named.toArray());
  }

  private void enter(String name, Slot slot) {
    slots.put(name, slot);
    byId.put(slot.identity(), slot);
    liveBytes += slot.sizeBytes();
  }

  private void remove(String name, Slot slot) {
    byName.remove(slot);
    if (byOrder != null) {
      byOrder.remove(slot.orderKey());
    }
    slots.remove(name);
    byId.remove(slot.identity());
    liveBytes -= slot.sizeBytes();
    wastedBytes += slot.sizeBytes();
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
    info.u64(heap.save(commit)).u64(byName.save(commit));
    if (byOrder != null) {
      info.u64(byOrder.save(commit));
    }
  }
}
