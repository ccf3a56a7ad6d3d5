package io.hyperslab.h5.object;

import io.hyperslab.CorruptFileException;
import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.h5.message.LinkMessage;
import io.hyperslab.internal.storage.Searches;
import java.io.IOException;
import java.util.List;

/** Lists a group for a caller that goes on to read the objects in it. */
public final class GroupListing {
  /** More would push each other out of the caches. */
  private static final int MOST_PRELOADED = 4096;

  private GroupListing() {}

  /** Returns the links. From a remote file the headers behind them are read too, many at once. */
  public static List<LinkMessage> of(Hierarchy file, H5Object group) throws IOException {
    List<LinkMessage> links = group.links().list();
    if (file.source().isRemote()) {
      List<Long> addresses =
          links.stream()
              .filter(link -> link.kind() == LinkMessage.Kind.HARD)
              .map(LinkMessage::address)
              .limit(MOST_PRELOADED)
              .toList();
      file.source().expect(addresses.stream().mapToLong(Long::longValue).toArray());
      Searches.run(addresses, address -> preload(file, address));
    }
    return links;
  }

  private static List<H5Object> preload(Hierarchy file, long address) throws IOException {
    try {
      return List.of(file.object(address));
    } catch (CorruptFileException | UnsupportedFeatureException _) {
      return List.of(); // The caller meets the fault in its turn.
    }
  }
}
