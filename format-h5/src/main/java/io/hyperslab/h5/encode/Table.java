package io.hyperslab.h5.encode;

import static io.hyperslab.h5.disk.Source.UNDEFINED;

import io.hyperslab.h5.disk.Cursor;
import io.hyperslab.h5.disk.Source;
import io.hyperslab.h5.message.HeaderMessage;
import io.hyperslab.h5.message.InfoMessage;
import io.hyperslab.h5.message.NamedMessage;
import io.hyperslab.h5.message.ObjectHeader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An object's links or attributes. A few small ones are kept in its header, and the rest in a
 * {@link DenseStore}, where a commit costs only what it changes.
 *
 * @param <T> what each name stands for
 */
public final class Table<T extends Table.Content> {
  /** An attribute's creation order has 16 bits. */
  private static final int ATTRIBUTE_ORDERS = 0xffff;

  private static final int MOST_COMPACT = 8;
  private static final int MOST_COMPACT_BYTES = 16 << 10;
  private static final int LARGEST_MESSAGE_BYTES = 0xfff8;
  private static final int MOST_OLD_COUNT = 1 << 12;
  private static final int MOST_OLD_BYTES = 256 << 10;

  /** What a name stands for. */
  public interface Content {
    /** Returns the link or attribute message; {@code order} is negative if it is not tracked. */
    byte[] message(Commit commit, String name, long order) throws IOException;

    /** Tells whether later messages of this name are likely to be this one and a bit more. */
    default boolean grows() {
      return false;
    }

    /** Tells whether its message points to space that it would {@link #release}. */
    default boolean holdsSpace() {
      return false;
    }

    /** Gives up that space. */
    default void release(Commit commit) {}
  }

  /** Makes the content of a stored message. */
  @FunctionalInterface
  public interface Loader<T> {
    /** Returns what the name stands for. */
    T load(NamedMessage stored) throws IOException;
  }

  /**
   * One name, which sorts as readers list it.
   *
   * @param order negative if it is not tracked
   * @param flags those of the message
   */
  public record Row<T>(String name, long order, T content, int flags)
      implements Comparable<Row<T>> {
    @Override
    public int compareTo(Row<T> other) {
      return order < 0 ? name.compareTo(other.name) : Long.compare(order, other.order);
    }
  }

  private final boolean ofLinks;
  private final boolean tracksOrder;
  private final boolean indexesOrder;
  private final Map<String, Row<T>> rows = new LinkedHashMap<>(2);

  /** The names that the dense store, if there is one, lacks or has outdated. */
  private final Set<String> due = new LinkedHashSet<>(0);

  private final List<T> dropped = new ArrayList<>(0);
  private @Nullable DenseStore dense;
  private int mostCompact = MOST_COMPACT;
  private int mostCompactBytes = MOST_COMPACT_BYTES;
  private long nextOrder;
  private boolean changed;
  private boolean renumbered;

  /** Starts an empty table of links, or else of attributes. */
  public Table(boolean ofLinks, boolean tracksOrder, boolean indexesOrder) {
    this.ofLinks = ofLinks;
    this.tracksOrder = tracksOrder;
    this.indexesOrder = indexesOrder;
  }

  /** Keeps attributes in the header, as an old one does: netCDF-C lists them in that order. */
  public void preferHeader() {
    mostCompact = MOST_OLD_COUNT;
    mostCompactBytes = MOST_OLD_BYTES;
  }

  /** Returns the table of a stored object, which has these messages. */
  public static <T extends Content> Table<T> load(
      Source source,
      ObjectHeader header,
      boolean ofLinks,
      List<NamedMessage> messages,
      Loader<T> loader)
      throws IOException {
    HeaderMessage stored =
        header.find(ofLinks ? HeaderMessage.LINK_INFO : HeaderMessage.ATTRIBUTE_INFO);
    InfoMessage info =
        stored == null
            ? null
            : ofLinks
                ? InfoMessage.readLinkInfo(stored.body())
                : InfoMessage.readAttributeInfo(stored.body());
    Table<T> table =
        ofLinks
            ? new Table<>(
                true, info != null && info.tracksOrder(), info != null && info.indexesOrder())
            : new Table<>(false, header.tracksAttributeOrder(), header.indexesAttributeOrder());
    table.nextOrder = info == null ? 0 : info.nextOrder();
    var ids = new HashMap<Long, Row<T>>();
    for (NamedMessage message : messages) {
      ids.put(message.heapId(), table.adopt(message, loader.load(message)));
    }
    if (table.tracksOrder
        && messages.stream().map(NamedMessage::order).distinct().count() < messages.size()) {
      table.renumber(); // Some writers give every message the same order, which no index can hold.
    } else if (info != null && info.isDense()) {
      if (table.indexesOrder == (info.orderIndexAddress() != UNDEFINED)) {
        table.dense = DenseStore.load(source, info, ofLinks, ids);
      }
    } else if (info != null && messages.size() > MOST_COMPACT) {
      table.mostCompact = 2 * messages.size(); // Its writer may read no other form.
    }
    return table;
  }

  private Row<T> adopt(NamedMessage message, T content) throws IOException {
    Cursor body = message.body();
    var row =
        new Row<>(
            message.name(),
            tracksOrder ? message.order() : -1,
            content,
            message.pointer() == null ? 0 : HeaderMessage.SHARED_FLAG);
    body.require(rows.put(row.name(), row) == null, "repeats the name '" + row.name() + "'");
    nextOrder = Math.max(nextOrder, row.order() + 1);
    return row;
  }

  /** Returns what a name stands for. */
  public @Nullable T get(String name) {
    Row<T> row = rows.get(name);
    return row == null ? null : row.content();
  }

  /** Returns the rows, in order. */
  public List<Row<T>> rows() {
    var sorted = new ArrayList<>(rows.values());
    sorted.sort(null);
    return sorted;
  }

  /** Returns the number of names. */
  public int size() {
    return rows.size();
  }

  /** Tells whether the table differs from the one that was loaded. */
  public boolean isChanged() {
    return changed;
  }

  /** Adds a name at the end, or replaces its content where it is. */
  public void put(String name, T content) {
    Row<T> old = rows.get(name);
    if (old == null && !ofLinks && nextOrder >= ATTRIBUTE_ORDERS) {
      renumber();
    }
    long order = old != null ? old.order() : tracksOrder ? nextOrder++ : -1;
    drop(rows.put(name, new Row<>(name, order, content, 0)));
    note(name);
  }

  private void drop(@Nullable Row<T> row) {
    if (row != null && row.content().holdsSpace()) {
      dropped.add(row.content());
    }
  }

  private void renumber() {
    nextOrder = 0;
    renumbered = true;
    for (Row<T> row : rows()) {
      rows.put(row.name(), new Row<>(row.name(), nextOrder++, row.content(), row.flags()));
    }
  }

  /** Removes a name. */
  public void remove(String name) {
    Row<T> old = rows.remove(name);
    if (old != null) {
      drop(old);
      note(name);
    }
  }

  /** Changes a name and its content, and keeps its place. */
  public void rename(String oldName, String name, T content) {
    Row<T> old = rows.remove(oldName);
    if (old != null) {
      rows.put(name, new Row<>(name, old.order(), content, 0));
      drop(old);
      note(oldName);
      note(name);
    }
  }

  private void note(String name) {
    changed = true;
    if (dense != null) {
      due.add(name);
    }
  }

  /** Gives up all that the table has outside its header. */
  public void free(Commit commit) {
    if (dense != null) {
      dense.free(commit);
      dense = null;
    }
  }

  /** Writes what has changed, and adds the header's share to {@code messages}. */
  public void save(Commit commit, HeaderWriter header, List<HeaderWriter.Entry> messages)
      throws IOException {
    for (int i = 0; i < dropped.size(); i++) {
      dropped.get(i).release(commit);
    }
    dropped.clear();
    if (dense != null && (renumbered || rows.isEmpty() || !dense.update(commit, due, rows))) {
      free(commit);
    }
    due.clear();
    renumbered = false;
    if (rows.isEmpty() && !ofLinks) {
      return;
    }
    boolean isOld = !ofLinks && header.isOld();
    List<HeaderWriter.Entry> compact = dense == null ? compact(commit, isOld) : null;
    if (compact != null && isOld) {
      messages.addAll(compact);
      return;
    }
    Bytes info = new Bytes().u8(0).u8((tracksOrder ? 1 : 0) | (indexesOrder ? 2 : 0));
    info.bits(nextOrder, !tracksOrder ? 0 : ofLinks ? 8 : 2);
    if (compact == null) {
      if (isOld) {
        header.upgrade();
      }
      DenseStore store =
          dense == null ? DenseStore.create(commit, ofLinks, indexesOrder, rows()) : dense;
      dense = store;
      store.save(commit, info);
    } else {
      for (int i = indexesOrder ? 3 : 2; i > 0; i--) {
        info.u64(UNDEFINED);
      }
    }
    int infoType = ofLinks ? HeaderMessage.LINK_INFO : HeaderMessage.ATTRIBUTE_INFO;
    messages.add(new HeaderWriter.Entry(infoType, info.toArray()));
    if (compact != null) {
      messages.addAll(compact);
    }
  }

  /** An old header keeps its attributes for as long as it reasonably can, and so its version. */
  private @Nullable List<HeaderWriter.Entry> compact(Commit commit, boolean isOld)
      throws IOException {
    if (rows.size() > (isOld ? MOST_OLD_COUNT : mostCompact)) {
      return null;
    }
    var messages = new ArrayList<HeaderWriter.Entry>();
    long roomBytes = isOld ? MOST_OLD_BYTES : mostCompactBytes;
    // Where no order is tracked, the HDF5 library takes the header's for the order of creation.
    for (Row<T> row : tracksOrder ? rows() : rows.values()) {
      byte[] body = row.content().message(commit, row.name(), row.order());
      roomBytes -= body.length;
      if (roomBytes < 0
          || body.length > LARGEST_MESSAGE_BYTES
          || (row.content().grows() && HeapWriter.isHuge(body))) {
        return null;
      }
      int type = ofLinks ? HeaderMessage.LINK : HeaderMessage.ATTRIBUTE;
      messages.add(
          new HeaderWriter.Entry(type, row.flags(), ofLinks ? 0 : (int) row.order(), body));
    }
    return messages;
  }
}
