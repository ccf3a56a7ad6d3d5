package io.hyperslab.h5.object;

import io.hyperslab.h5.disk.Visitor;
import io.hyperslab.h5.message.LinkMessage;
import io.hyperslab.h5.message.NamedMessage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The names in one group, however it keeps them. Any thread may call. */
public interface Links {
  /** Returns the link of a name, reading only what leads to it. */
  @Nullable LinkMessage find(String name) throws IOException;

  /** Visits the links in the order stored, until the visitor declines. */
  void forEach(Visitor<LinkMessage> visitor) throws IOException;

  /** Returns every link as a message, which an old-style group has to make up. */
  List<NamedMessage> messages() throws IOException;

  /** Returns every link: in creation order if the group tracks that, and else by name. */
  default List<LinkMessage> list() throws IOException {
    var links = new ArrayList<LinkMessage>();
    forEach(links::add);
    links.sort(
        Comparator.comparingLong(LinkMessage::creationOrder).thenComparing(LinkMessage::name));
    return links;
  }
}
