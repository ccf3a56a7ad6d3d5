package io.hyperslab.h5.edit;

import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.h5.disk.Source;
import io.hyperslab.h5.encode.Commit;
import io.hyperslab.h5.encode.MessageBodies;
import io.hyperslab.h5.encode.Table;
import io.hyperslab.h5.message.LinkMessage;
import io.hyperslab.h5.message.NamedMessage;
import io.hyperslab.internal.text.Utf8;
import io.hyperslab.schema.Alias;
import io.hyperslab.schema.Group;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * A link that is written back as it was read.
 *
 * @param stored its message; null if the link is only looked at, is new, or is a renamed soft link
 */
record KeptLink(LinkMessage link, @Nullable NamedMessage stored) implements Table.Content {
  private static final int LONGEST_TARGET_BYTES = 60_000;

  static KeptLink of(NamedMessage stored) throws IOException {
    return new KeptLink(LinkMessage.read(stored.body()), stored);
  }

  /** Returns a new soft or external link. */
  static KeptLink of(Model model, Alias alias) throws UnsupportedFeatureException {
    String both = alias.file() + alias.target();
    if (both.indexOf(0) >= 0
        || !Utf8.isStorable(both)
        || Utf8.encode(both).length > LONGEST_TARGET_BYTES) {
      throw model.refusal(
          alias.path(),
          "a link's target holds no NUL or lone surrogate, and at most "
              + LONGEST_TARGET_BYTES
              + " bytes");
    }
    String name = new Group(alias.path()).name();
    return new KeptLink(
        alias.kind() == Alias.Kind.SOFT
            ? new LinkMessage(name, 0, LinkMessage.Kind.SOFT, Source.UNDEFINED, alias.target())
            : new LinkMessage(
                name,
                0,
                LinkMessage.Kind.EXTERNAL,
                Source.UNDEFINED,
                alias.file() + ":" + alias.target(),
                alias.file()),
        null);
  }

  @Override
  public byte[] message(Commit commit, String name, long order) throws IOException {
    if (stored != null) {
      return stored.held();
    }
    return link.kind() == LinkMessage.Kind.SOFT
        ? MessageBodies.softLink(name, order, link.target())
        : MessageBodies.externalLink(name, order, link.file(), link.externalPath());
  }
}
