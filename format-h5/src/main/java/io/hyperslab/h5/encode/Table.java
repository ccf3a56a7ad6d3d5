package io.hyperslab.h5.encode;

import static io.hyperslab.h5.disk.Source.UNDEFINED;

import io.hyperslab.h5.disk.BTreeV2;
import io.hyperslab.h5.disk.Cursor;
import io.hyperslab.h5.disk.Source;
import io.hyperslab.h5.heap.FractalHeap;
import io.hyperslab.h5.message.AttributeMessage;
import io.hyperslab.h5.message.InfoMessage;
import io.hyperslab.h5.message.LinkMessage;
import io.hyperslab.h5.message.Message;
import io.hyperslab.h5.message.ObjectHeader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An object's links or attributes, in creation order. A few small ones are kept in its header, and
 * the rest in a {@link DenseStore}, where a commit costs only what it adds.
 *
 * @param <T> what each name stands for
 */
public final class Table<T extends Table.Content> {
  private static final int MOST_COMPACT = 8;
  private static final int MOST_COMPACT_BYTES = 16 << 10;

  /** What a name stands for. */
  public interface Content {
    /** Returns the link or attribute message. */
    byte[] message(Commit commit, String name, long order) throws IOException;
  }

  /** Makes the content of a stored message. */
  @FunctionalInterface
  public interface Loader<T> {
    /** Returns what the name stands for. */
    T load(String name, Cursor message) throws IOException;
  }

  private record Row<T>(String name, long order, T content) {}

  private record Found(String name, long order, Cursor message) {}

  private final boolean ofLinks;
  private final Map<String, Row<T>> rows = new LinkedHashMap<>(2);
  private final List<Row<T>> unsaved = new ArrayList<>(0);
  private @Nullable DenseStore dense;
  private @Nullable DenseStore dropped;
  private long nextOrder;

  /** Starts an empty table of links, or else of attributes. */
  public Table(boolean ofLinks) {
    this.ofLinks = ofLinks;
  }

  /** Returns what a name stands for. */
  public @Nullable T get(String name) {
    Row<T> row = rows.get(name);
    return row == null ? null : row.content();
  }

  /** Returns the contents, in order. */
  public List<T> contents() {
    return rows.values().stream().map(Row::content).toList();
  }

  /** Returns how many names have ever been added. */
  public long created() {
    return nextOrder;
  }

  /** Adds a name at the end, or replaces its content where it is. */
  public void put(String name, T content) {
    Row<T> old = rows.get(name);
    var row = new Row<>(name, old == null ? nextOrder++ : old.order(), content);
    rows.put(name, row);
    if (dense != null) {
      unsaved.add(row);
    }
  }

  /** Removes a name. A dense store cannot, so the next commit builds a new one. */
  public void remove(String name) {
    if (rows.remove(name) != null) {
      drop();
    }
  }

  /** Changes a name and its content, and keeps its place. */
  public void rename(String oldName, String name, T content) {
    List<Row<T>> before = List.copyOf(rows.values());
    rows.clear();
    for (Row<T> row : before) {
      Row<T> kept = row.name().equals(oldName) ? new Row<>(name, row.order(), content) : row;
      rows.put(kept.name(), kept);
    }
    drop();
  }

  private void drop() {
    dropped = dense == null ? dropped : dense;
    dense = null;
  }

  /** Forgets the stored form, on a rank that will never save it. */
  public void detach() {
    dense = null;
  }

  /** Writes what has changed, and adds the header's share to {@code messages}. */
  public void save(Commit commit, boolean indexesOrder, List<HeaderWriter.Entry> messages)
      throws IOException {
    if (dropped != null) {
      dropped.free(commit);
      dropped = null;
    }
    if (rows.isEmpty() && !ofLinks) {
      return;
    }
    List<HeaderWriter.Entry> compact = dense == null ? compact(commit) : null;
    Bytes info = new Bytes().u8(0).u8(indexesOrder ? 3 : 1).bits(nextOrder, ofLinks ? 8 : 2);
    if (compact == null) {
      saveDense(commit, indexesOrder).save(commit, info);
    } else {
      for (int i = indexesOrder ? 3 : 2; i > 0; i--) {
        info.u64(UNDEFINED);
      }
    }
    messages.add(new HeaderWriter.Entry(infoType(), info.toArray()));
    messages.addAll(compact == null ? List.of() : compact);
    unsaved.clear();
  }

  private @Nullable List<HeaderWriter.Entry> compact(Commit commit) throws IOException {
    if (rows.size() > MOST_COMPACT) {
      return null;
    }
    var messages = new ArrayList<HeaderWriter.Entry>();
    long sizeBytes = 0;
    for (Row<T> row : rows.values()) {
      byte[] body = row.content().message(commit, row.name(), row.order());
      sizeBytes += body.length;
      messages.add(new HeaderWriter.Entry(messageType(), ofLinks ? 0 : (int) row.order(), body));
    }
    return sizeBytes > MOST_COMPACT_BYTES ? null : messages;
  }

  private DenseStore saveDense(Commit commit, boolean indexesOrder) throws IOException {
    Collection<Row<T>> due = dense == null ? rows.values() : unsaved;
    DenseStore store = dense == null ? DenseStore.create(commit, ofLinks, indexesOrder) : dense;
    for (Row<T> row : due) {
      if (row.equals(rows.get(row.name()))) {
        byte[] message = row.content().message(commit, row.name(), row.order());
        store.put(commit, row.name(), row.order(), message);
      }
    }
    dense = store;
    return store;
  }

  /** Fills an empty table from a stored object. */
  public void load(Source source, ObjectHeader header, boolean indexesOrder, Loader<T> loader)
      throws IOException {
    var found = new ArrayList<Found>();
    for (Message message : header.all(messageType())) {
      found.add(found(message.body(), message.creationOrder()));
    }
    Message stored = header.find(infoType());
    InfoMessage info =
        stored == null
            ? new InfoMessage(false, 0, UNDEFINED, UNDEFINED, UNDEFINED)
            : ofLinks
                ? InfoMessage.readLinkInfo(stored.body())
                : InfoMessage.readAttributeInfo(stored.body());
    if (info.isDense()) {
      Map<Long, String> names = readDense(source, info, found);
      if (info.tracksOrder() && indexesOrder == (info.orderIndexAddress() != UNDEFINED)) {
        dense = DenseStore.load(source, info, ofLinks, names);
      }
    }
    found.sort(Comparator.comparingLong(Found::order));
    for (Found row : found) {
      long order = info.tracksOrder() ? row.order() : rows.size();
      rows.put(row.name(), new Row<>(row.name(), order, loader.load(row.name(), row.message())));
    }
    nextOrder = Math.max(info.nextOrder(), rows.size());
  }

  private Map<Long, String> readDense(Source source, InfoMessage info, List<Found> found)
      throws IOException {
    var names = new HashMap<Long, String>();
    var heap = new FractalHeap(source, info.heapAddress());
    new BTreeV2(source, info.nameIndexAddress(), ofLinks ? 5 : 8)
        .forEach(record -> {
          Cursor id = record.skip(ofLinks ? 4 : 0).slice(DenseStore.idBytes(ofLinks), "a heap id");
          found.add(found(heap.object(id.copy()), ofLinks ? 0 : record.skip(1).u32()));
          names.put(id.bits(id.remaining()), found.getLast().name());
          return true;
        });
    return names;
  }

  private Found found(Cursor message, long attributeOrder) throws IOException {
    if (!ofLinks) {
      return new Found(AttributeMessage.readName(message.copy()), attributeOrder, message);
    }
    LinkMessage link = LinkMessage.read(message.copy());
    return new Found(link.name(), link.creationOrder(), message);
  }

  private int messageType() {
    return ofLinks ? Message.LINK : Message.ATTRIBUTE;
  }

  private int infoType() {
    return ofLinks ? Message.LINK_INFO : Message.ATTRIBUTE_INFO;
  }
}
