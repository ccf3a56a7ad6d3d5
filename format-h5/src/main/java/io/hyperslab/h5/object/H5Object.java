package io.hyperslab.h5.object;

import io.hyperslab.h5.disk.Cursor;
import io.hyperslab.h5.disk.Source;
import io.hyperslab.h5.message.DatatypeMessage;
import io.hyperslab.h5.message.HeaderMessage;
import io.hyperslab.h5.message.InfoMessage;
import io.hyperslab.h5.message.LinkMessage;
import io.hyperslab.h5.message.NamedMessage;
import io.hyperslab.h5.message.ObjectHeader;
import io.hyperslab.h5.message.SharedMessages;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A group, dataset or named type, as of when its header was read. Any thread may call. */
public final class H5Object {
  /** What an object is, which shows only in the messages that it has. */
  public enum Kind {
    GROUP,
    DATASET,
    TYPE
  }

  private final Source source;
  private final ObjectHeader header;
  private final SharedMessages shared;
  private final Kind kind;
  private final Attributes attributes;
  private volatile @Nullable Links links;
  private volatile @Nullable Dataset dataset;

  H5Object(Source source, long address, SharedMessages shared) throws IOException {
    this.source = source;
    this.shared = shared;
    header = ObjectHeader.read(source, address);
    attributes = new Attributes(source, header, shared);
    if (header.find(HeaderMessage.SYMBOL_TABLE) != null
        || header.find(HeaderMessage.LINK_INFO) != null) {
      kind = Kind.GROUP;
    } else if (header.find(HeaderMessage.DATATYPE) == null) {
      throw source.corrupt(address, "an object header describes no group, dataset or type");
    } else {
      kind = header.find(HeaderMessage.DATASPACE) == null ? Kind.TYPE : Kind.DATASET;
    }
  }

  /** Returns a view of the file that sees nothing older than this object's header. */
  public Source source() {
    return source;
  }

  /** Returns the address of the header, which identifies the object. */
  public long address() {
    return header.address();
  }

  /** Returns the header. */
  public ObjectHeader header() {
    return header;
  }

  /** Returns what the object is. */
  public Kind kind() {
    return kind;
  }

  /** Returns the attributes. */
  public Attributes attributes() {
    return attributes;
  }

  /** Returns a group's links. */
  public Links links() throws IOException {
    Links known = links;
    if (known == null) {
      if (header.find(HeaderMessage.LINK_INFO) == null) {
        known = new SymbolTable(source, required(HeaderMessage.SYMBOL_TABLE));
      } else {
        var info = InfoMessage.readLinkInfo(required(HeaderMessage.LINK_INFO));
        known = info.isDense() ? new DenseLinks(source, info) : CompactLinks.of(header);
      }
      links = known;
    }
    return known;
  }

  /** Returns a group's links as stored. They are then kept, and the file is not asked again. */
  public List<NamedMessage> freezeLinks() throws IOException {
    List<NamedMessage> messages = links().messages();
    links = new CompactLinks(messages);
    return messages;
  }

  /** Returns a group's link of a name. */
  public @Nullable LinkMessage link(String name) throws IOException {
    LinkMessage link = links().find(name);
    if (link != null || name.indexOf('\ufffd') < 0) {
      return link;
    }
    // The stored name is not UTF-8, so the index knows it by other bytes.
    return links().list().stream().filter(any -> any.name().equals(name)).findFirst().orElse(null);
  }

  /** Checks that the name of a listed link leads to it, as it may not in a damaged group. */
  public void requireIndexed(LinkMessage listed) throws IOException {
    if (listed.name().indexOf('\ufffd') < 0 && !listed.equals(links().find(listed.name()))) {
      throw source.corrupt(
          address(), "a group lists '" + listed.name() + "', but its index does not lead there");
    }
  }

  /** Returns a dataset's description. */
  public Dataset dataset() throws IOException {
    Dataset known = dataset;
    if (known == null) {
      known = Dataset.read(this);
      dataset = known;
    }
    return known;
  }

  /** Returns a named type, or the type of a dataset's elements. */
  public DatatypeMessage datatype() throws IOException {
    return DatatypeMessage.read(required(HeaderMessage.DATATYPE));
  }

  /** Returns the bytes from which {@link #datatype} is read. */
  public byte[] datatypeBytes() throws IOException {
    return DatatypeMessage.bytes(required(HeaderMessage.DATATYPE));
  }

  /** Returns the address of the named type that a dataset shares, or else the undefined one. */
  public long namedTypeAddress() throws IOException {
    HeaderMessage type = header.find(HeaderMessage.DATATYPE);
    return type != null && type.isShared() ? shared.headerOf(type.body()) : Source.UNDEFINED;
  }

  @Nullable Cursor optional(int type) throws IOException {
    HeaderMessage message = header.find(type);
    return message == null ? null : shared.body(message);
  }

  Cursor required(int type) throws IOException {
    Cursor body = optional(type);
    if (body == null) {
      throw source.corrupt(address(), "an object header lacks " + HeaderMessage.name(type));
    }
    return body;
  }
}
