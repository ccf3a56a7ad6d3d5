package io.hyperslab.h5.object;

import io.hyperslab.h5.disk.Cursor;
import io.hyperslab.h5.disk.Visitor;
import io.hyperslab.h5.message.HeaderMessage;
import io.hyperslab.h5.message.LinkMessage;
import io.hyperslab.h5.message.NamedMessage;
import io.hyperslab.h5.message.ObjectHeader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Links in memory: those in a small group's header, or those that a writer has frozen. */
final class CompactLinks implements Links {
  private final Map<String, LinkMessage> byName = new LinkedHashMap<>();

  private final List<NamedMessage> messages;

  CompactLinks(List<NamedMessage> messages) throws IOException {
    this.messages = messages;
    for (NamedMessage message : messages) {
      Cursor in = message.body();
      LinkMessage link = LinkMessage.read(in);
      in.require(byName.put(link.name(), link) == null, "repeats a name of its group");
    }
  }

  static CompactLinks of(ObjectHeader header) throws IOException {
    var messages = new ArrayList<NamedMessage>();
    for (HeaderMessage message : header.all(HeaderMessage.LINK)) {
      messages.add(NamedMessage.ofLink(message.body(), 0));
    }
    return new CompactLinks(messages);
  }

  @Override
  public List<NamedMessage> messages() {
    return messages;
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
