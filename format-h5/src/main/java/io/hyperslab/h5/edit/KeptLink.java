package io.hyperslab.h5.edit;

import io.hyperslab.h5.encode.Commit;
import io.hyperslab.h5.encode.MessageBodies;
import io.hyperslab.h5.encode.Table;
import io.hyperslab.h5.message.LinkMessage;
import io.hyperslab.h5.message.NamedMessage;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * A link that is written back as it was read.
 *
 * @param stored its message; null if the link is only looked at, or is a renamed soft link
 */
record KeptLink(LinkMessage link, @Nullable NamedMessage stored) implements Table.Content {
  static KeptLink of(NamedMessage stored) throws IOException {
    return new KeptLink(LinkMessage.read(stored.body()), stored);
  }

  @Override
  public byte[] message(Commit commit, String name, long order) throws IOException {
    return stored == null ? MessageBodies.softLink(name, order, link.target()) : stored.held();
  }
}
