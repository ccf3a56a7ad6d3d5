package io.hyperslab.h5.object;

import io.hyperslab.h5.disk.BTreeV2;
import io.hyperslab.h5.disk.Cursor;
import io.hyperslab.h5.disk.Lookup3;
import io.hyperslab.h5.disk.Probe;
import io.hyperslab.h5.disk.Source;
import io.hyperslab.h5.heap.FractalHeap;
import io.hyperslab.h5.message.AttributeMessage;
import io.hyperslab.h5.message.HeaderMessage;
import io.hyperslab.h5.message.InfoMessage;
import io.hyperslab.h5.message.NamedMessage;
import io.hyperslab.h5.message.ObjectHeader;
import io.hyperslab.h5.message.SharedMessages;
import io.hyperslab.internal.text.Utf8;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The attributes of one object: messages in its header or, once they are many or large, objects in
 * a fractal heap under a B-tree of {@code heapId:8 flags order:4 hash:4} records. Any thread may
 * call.
 */
public final class Attributes {
  private static final int NAME_INDEX = 8;
  private static final int ID_BYTES = 8;
  private static final int HASH_AT = 13;

  private final Source source;
  private final ObjectHeader header;
  private final SharedMessages shared;
  private volatile @Nullable List<NamedMessage> frozen;

  Attributes(Source source, ObjectHeader header, SharedMessages shared) {
    this.source = source;
    this.header = header;
    this.shared = shared;
  }

  /** Returns every attribute as stored. They are then kept, and the file is not asked again. */
  public List<NamedMessage> freeze() throws IOException {
    List<NamedMessage> all = entries(_ -> 0);
    frozen = all;
    return all;
  }

  /** Decodes an attribute message. */
  public AttributeMessage read(Cursor message) throws IOException {
    return AttributeMessage.read(message, shared);
  }

  /**
   * Returns the attributes whose names pass a test: in creation order if the object tracks that,
   * and else by name.
   */
  public List<AttributeMessage> list(Predicate<String> wanted) throws IOException {
    return list(wanted, !header.tracksAttributeOrder());
  }

  /** As {@link #list(Predicate)}, but as netCDF-C has them: with no order tracked, as they lie. */
  public List<AttributeMessage> listAsStored(Predicate<String> wanted) throws IOException {
    return list(wanted, false);
  }

  private List<AttributeMessage> list(Predicate<String> wanted, boolean byName) throws IOException {
    List<NamedMessage> entries = entries(_ -> 0);
    entries.removeIf(entry -> !wanted.test(entry.name()));
    if (byName) {
      entries.sort(Comparator.comparing(NamedMessage::name));
    } else if (header.tracksAttributeOrder()) {
      entries.sort(Comparator.comparingLong(NamedMessage::order));
    }
    var attributes = new ArrayList<AttributeMessage>();
    var allowance = new Allowance(source, "the attributes of an object");
    for (NamedMessage entry : entries) {
      AttributeMessage attribute = AttributeMessage.read(entry.body(), shared);
      allowance.spend(attribute.type().heapBytes());
      attributes.add(attribute);
    }
    return attributes;
  }

  /** Returns the attribute of a name. */
  public @Nullable AttributeMessage find(String name) throws IOException {
    long hash = Integer.toUnsignedLong(Lookup3.hash(Utf8.encode(name)));
    for (NamedMessage entry : entries(record -> Long.compare(hash, record.skip(HASH_AT).u32()))) {
      if (entry.name().equals(name)) {
        return AttributeMessage.read(entry.body(), shared);
      }
    }
    return null;
  }

  /** Returns all that the header holds, and those in the heap that the probe calls equal. */
  private List<NamedMessage> entries(Probe probe) throws IOException {
    List<NamedMessage> known = frozen;
    if (known != null) {
      return new ArrayList<>(known);
    }
    var entries = new ArrayList<NamedMessage>();
    var allowance = new Allowance(source, "the attributes of an object");
    for (HeaderMessage message : header.all(HeaderMessage.ATTRIBUTE)) {
      Cursor pointer = message.isShared() ? message.body() : null;
      entries.add(entry(message.creationOrder(), 0, shared.body(message), pointer, allowance));
    }
    HeaderMessage message = header.find(HeaderMessage.ATTRIBUTE_INFO);
    InfoMessage info = message == null ? null : InfoMessage.readAttributeInfo(message.body());
    if (info != null && info.isDense()) {
      var heap = new FractalHeap(source, info.heapAddress());
      new BTreeV2(source, info.nameIndexAddress(), NAME_INDEX)
          .search(
              probe,
              record -> {
                Cursor id = record.slice(ID_BYTES, "a fractal heap id");
                boolean isShared = (record.u8() & HeaderMessage.SHARED_FLAG) != 0;
                long bits = id.copy().bits(ID_BYTES);
                Cursor body =
                    isShared ? shared.inHeap(HeaderMessage.ATTRIBUTE, id) : heap.object(id);
                Cursor pointer = isShared ? shared.pointerTo(bits) : null;
                return entries.add(entry(record.u32(), bits, body, pointer, allowance));
              });
    }
    return entries;
  }

  private static NamedMessage entry(
      long order, long heapId, Cursor body, @Nullable Cursor pointer, Allowance allowance)
      throws IOException {
    allowance.spend(body.remaining());
    return new NamedMessage(AttributeMessage.readName(body.copy()), order, heapId, body, pointer);
  }
}
