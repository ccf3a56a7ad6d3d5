package io.hyperslab.aeron.rank;

import io.aeron.Image;
import io.aeron.logbuffer.FragmentHandler;
import io.aeron.logbuffer.FrameDescriptor;
import io.aeron.logbuffer.Header;
import io.hyperslab.aeron.host.Token;
import io.hyperslab.internal.ranks.transport.FrameHandler;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import org.agrona.DirectBuffer;

/**
 * The streams that other ranks have opened to this one. One thread adds, and one at a time polls.
 */
final class Inbox {
  private static final int FRAMES_PER_TURN = 8;

  private final Token token;
  private final Consumer<String> onFailure;
  private final Set<Integer> senders = new HashSet<>();

  @SuppressWarnings("VolatileArray") // Replaced whole, never changed.
  private volatile Source[] sources = {};

  private FrameHandler handler = (_, _, _, _) -> {};

  Inbox(Token token, Consumer<String> onFailure) {
    this.token = token;
    this.onFailure = onFailure;
  }

  void add(Image image) {
    int sender = token.senderOf(image.sessionId());
    // Streams are never reopened: a second one, or one joined late, would hide a gap.
    if (!senders.add(sender) || image.joinPosition() != 0) {
      onFailure.accept("the stream from rank " + sender + " broke, and frames may be lost");
      return;
    }
    Source[] grown = Arrays.copyOf(sources, sources.length + 1);
    grown[grown.length - 1] = new Source(sender, image);
    sources = grown;
  }

  @SuppressWarnings("ReferenceEquality") // Spares the collector's barrier on every poll.
  int poll(FrameHandler frames) {
    if (handler != frames) {
      handler = frames;
    }
    int count = 0;
    for (Source source : sources) {
      // Behind a frame that ends a silence there is seldom another, and to look costs a cache miss.
      int mostFrames = source.delivered == 0 ? 1 : FRAMES_PER_TURN;
      source.delivered = 0;
      source.image.poll(source, mostFrames);
      count += source.delivered;
    }
    return count;
  }

  private final class Source implements FragmentHandler {
    final int sender;
    final Image image;
    final TermViews terms = new TermViews();
    int delivered;

    Source(int sender, Image image) {
      this.sender = sender;
      this.image = image;
    }

    @Override
    public void onFragment(DirectBuffer buffer, int offset, int length, Header header) {
      long paddingBytes = header.reservedValue();
      if (paddingBytes >= 0
          && length - paddingBytes >= Long.BYTES
          && header.flags() == FrameDescriptor.UNFRAGMENTED) {
        long offsetBytes = terms.select(buffer, offset);
        delivered++;
        handler.onFrame(sender, terms.current(), offsetBytes, length - (int) paddingBytes);
      } else if (length != 0) { // An empty frame only probes for loss.
        onFailure.accept("rank " + sender + " sent a malformed frame of " + length + " bytes");
      }
    }
  }
}
