package io.hyperslab.h5.object;

import io.hyperslab.h5.disk.BTreeV1;
import io.hyperslab.h5.disk.Cursor;
import io.hyperslab.h5.disk.Source;
import io.hyperslab.h5.disk.Trail;
import io.hyperslab.h5.disk.Visitor;
import io.hyperslab.h5.heap.LocalHeap;
import io.hyperslab.h5.message.LinkMessage;
import io.hyperslab.internal.text.Utf8;
import java.io.IOException;
import java.util.Arrays;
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
    var trail = new Trail(source, "a group's B-tree");
    var allowance = new Allowance(source, "the links of a group");
    tree.forEach(
        trail,
        node -> {
          Cursor entries = entries(node.address());
          trail.enter(node.address(), PREFIX_BYTES + (long) entries.remaining());
          while (entries.remaining() > 0) {
            LinkMessage link = link(entries.slice(entryBytes, NODE));
            allowance.spend((long) link.name().length() + link.target().length());
            if (!visitor.visit(link)) {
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
