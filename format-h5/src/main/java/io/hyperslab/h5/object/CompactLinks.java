package io.hyperslab.h5.object;

import io.hyperslab.h5.disk.Cursor;
import io.hyperslab.h5.disk.Visitor;
import io.hyperslab.h5.message.LinkMessage;
import io.hyperslab.h5.message.Message;
import io.hyperslab.h5.message.ObjectHeader;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A small group, whose links are messages in its header. */
final class CompactLinks implements Links {
  private final Map<String, LinkMessage> byName = new LinkedHashMap<>();

  CompactLinks(ObjectHeader header) throws IOException {
    for (Message message : header.all(Message.LINK)) {
      Cursor in = message.body();
      LinkMessage link = LinkMessage.read(in);
      in.require(byName.put(link.name(), link) == null, "repeats a name of its group");
    }
  }

  @Override
  public @Nullable LinkMessage find(String name) {
    return byName.get(name);
  }

  @Override
  public void forEach(Visitor<LinkMessage> visitor) throws IOException {
    for (LinkMessage link : byName.values()) {
      if (!visitor.visit(link)) {
        return;
      }
    }
  }
}
