package io.hyperslab.h5.object;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.hyperslab.h5.disk.BTreeV1;
import io.hyperslab.h5.disk.Cursor;
import io.hyperslab.h5.disk.Source;
import io.hyperslab.h5.disk.Trail;
import io.hyperslab.h5.disk.Visitor;
import io.hyperslab.h5.heap.LocalHeap;
import io.hyperslab.h5.message.LinkMessage;
import io.hyperslab.h5.message.NamedMessage;
import io.hyperslab.internal.text.Utf8;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An old-style group: a B-tree of nodes whose entries are sorted by name, with the names in a local
 * heap.
 *
 * <pre>
 * node  = "SNOD" 1 0 count:2 entry*
 * entry = nameOffset header cacheType:4 reserved:4 scratch:16
 * </pre>
 */
final class SymbolTable implements Links {
  private static final String NODE = "a symbol table node";
  private static final int PREFIX_BYTES = 8;
  private static final int SOFT_LINK = 2;

  private final Source source;
  private final BTreeV1 tree;
  private final LocalHeap names;
  private final int entryBytes;

  SymbolTable(Source source, Cursor message) throws IOException {
    this.source = source;
    tree = new BTreeV1(source, message.address(), 0, source.lengthBytes());
    names = LocalHeap.read(source, message.address());
    entryBytes = source.lengthBytes() + source.addressBytes() + 24;
  }

  @Override
  public @Nullable LinkMessage find(String name) throws IOException {
    byte[] sought = Utf8.encode(name);
    // A key is the last name of the node before, so an equal name lies to its left.
    BTreeV1.Entry node = tree.floor(key -> compare(sought, key) > 0 ? 1 : -1);
    if (node == null) {
      return null;
    }
    Cursor entries = entries(node.address());
    int low = 0;
    int high = entries.remaining() / entryBytes;
    while (low < high) {
      int middle = (low + high) >>> 1;
      int order = compare(sought, entries.seek((long) middle * entryBytes));
      if (order == 0) {
        return link(entries.seek((long) middle * entryBytes));
      } else if (order > 0) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return null;
  }

  @Override
  public void forEach(Visitor<LinkMessage> visitor) throws IOException {
    var allowance = new Allowance(source, "the links of a group");
    walk(entry -> {
      LinkMessage link = link(entry);
      allowance.spend((long) link.name().length() + link.target().length());
      return visitor.visit(link);
    });
  }

  @Override
  public List<NamedMessage> messages() throws IOException {
    var messages = new ArrayList<NamedMessage>();
    var allowance = new Allowance(source, "the links of a group");
    walk(entry -> {
      Cursor message = message(entry);
      allowance.spend(message.remaining());
      return messages.add(NamedMessage.ofLink(message, 0));
    });
    return messages;
  }

  /** Returns the link message, with 8-byte addresses, that says what an entry says. */
  private Cursor message(Cursor entry) throws IOException {
    long at = entry.here();
    byte[] name = names.string(entry.length());
    long address = entry.address();
    byte[] target = entry.u32() == SOFT_LINK ? names.string(entry.skip(4).u32()) : null;
    int targetBytes = target == null ? Long.BYTES : Short.BYTES + target.length;
    entry.require(name.length + targetBytes < 0xff00, "has a link too long for a message");
    ByteBuffer out = ByteBuffer.allocate(5 + name.length + targetBytes).order(LITTLE_ENDIAN);
    out.put(new byte[] {1, 0x09, (byte) (target == null ? 0 : 1)});
    out.putShort((short) name.length).put(name);
    if (target == null) {
      out.putLong(address);
    } else {
      out.putShort((short) target.length).put(target);
    }
    return new Cursor(source, out.array(), at, NODE);
  }

  private void walk(Visitor<Cursor> visitor) throws IOException {
    var trail = new Trail(source, "a group's B-tree");
    tree.forEach(
        trail,
        node -> {
          Cursor entries = entries(node.address());
          trail.enter(node.address(), PREFIX_BYTES + (long) entries.remaining());
          while (entries.remaining() > 0) {
            if (!visitor.visit(entries.slice(entryBytes, NODE))) {
              return false;
            }
          }
          return true;
        });
  }

  private int compare(byte[] sought, Cursor nameOffset) throws IOException {
    return Arrays.compareUnsigned(sought, names.string(nameOffset.length()));
  }

  private Cursor entries(long address) throws IOException {
    Cursor in = source.cached(address, PREFIX_BYTES, NODE);
    in.signature("SNOD").version(1, 1);
    return source.cached(address + PREFIX_BYTES, (long) in.skip(1).u16() * entryBytes, NODE);
  }

  private LinkMessage link(Cursor entry) throws IOException {
    String name = LinkMessage.checkedName(text(entry.length()), entry);
    long address = entry.address();
    return entry.u32() == SOFT_LINK
        ? new LinkMessage(
            name, 0, LinkMessage.Kind.SOFT, Source.UNDEFINED, text(entry.skip(4).u32()))
        : new LinkMessage(name, 0, LinkMessage.Kind.HARD, address, "");
  }

  private String text(long offsetBytes) throws IOException {
    return Utf8.decode(names.string(offsetBytes));
  }
}
