package io.hyperslab.h5.object;

import io.hyperslab.h5.disk.BTreeV2;
import io.hyperslab.h5.disk.Cursor;
import io.hyperslab.h5.disk.Lookup3;
import io.hyperslab.h5.disk.Probe;
import io.hyperslab.h5.disk.Source;
import io.hyperslab.h5.disk.Visitor;
import io.hyperslab.h5.heap.FractalHeap;
import io.hyperslab.h5.message.InfoMessage;
import io.hyperslab.h5.message.LinkMessage;
import io.hyperslab.h5.message.NamedMessage;
import io.hyperslab.internal.text.Utf8;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A large group, whose links are in a fractal heap. A B-tree of {@code hash:4 heapId} records finds
 * them by the hash of their name.
 */
final class DenseLinks implements Links {
  private static final int NAME_INDEX = 5;

  private final Source source;
  private final FractalHeap heap;
  private final BTreeV2 index;

  DenseLinks(Source source, InfoMessage info) throws IOException {
    this.source = source;
    source.expect(info.heapAddress(), info.nameIndexAddress());
    heap = new FractalHeap(source, info.heapAddress());
    index = new BTreeV2(source, info.nameIndexAddress(), NAME_INDEX);
  }

  @Override
  public @Nullable LinkMessage find(String name) throws IOException {
    long hash = Integer.toUnsignedLong(Lookup3.hash(Utf8.encode(name)));
    var found = new ArrayList<LinkMessage>(1);
    search(
        record -> Long.compare(hash, record.u32()),
        link -> !(link.name().equals(name) && found.add(link)));
    return found.isEmpty() ? null : found.getFirst();
  }

  @Override
  public void forEach(Visitor<LinkMessage> visitor) throws IOException {
    source.expect(index.rootAddress());
    heap.expectAll();
    search(_ -> 0, visitor);
  }

  @Override
  public List<NamedMessage> messages() throws IOException {
    var messages = new ArrayList<NamedMessage>();
    var allowance = new Allowance(source, "the links of a group");
    index.forEach(record -> {
      Cursor id = record.skip(4).copy();
      Cursor message = heap.object(record);
      allowance.spend(message.remaining());
      return messages.add(NamedMessage.ofLink(message, id.bits(Math.min(8, id.remaining()))));
    });
    return messages;
  }

  private void search(Probe probe, Visitor<LinkMessage> visitor) throws IOException {
    var allowance = new Allowance(source, "the links of a group");
    index.search(
        probe,
        record -> {
          Cursor message = heap.object(record.skip(4));
          allowance.spend(message.remaining());
          return visitor.visit(LinkMessage.read(message));
        });
  }
}
