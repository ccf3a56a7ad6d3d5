package io.hyperslab.internal.source;

import static java.util.Objects.requireNonNull;

import io.hyperslab.internal.source.RangeRequest.Version;
import io.hyperslab.internal.source.Retries.Passing;
import io.hyperslab.source.ByteSource;
import io.hyperslab.source.RemoteOptions;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * An object that is read by range requests, all of one version. The first request learns the size
 * and the version, and brings the start. From a server that ignores ranges it is fetched once,
 * whole.
 */
public final class RangedSource implements ByteSource {
  private static final int HEAD_BYTES = 128 << 10;

  /** Carries requests to the server, from any thread. */
  public interface Link {
    /** Sends a request once, and hands it the answer. */
    void send(RangeRequest request) throws IOException;
  }

  private final String name;
  private final Link link;
  private final RemoteOptions options;
  private volatile ByteBuffer head = ByteBuffer.allocate(0);
  private volatile @Nullable Version version;
  private volatile @Nullable TemporaryCopy whole;
  private volatile boolean isClosed;

  private RangedSource(String name, Link link, RemoteOptions options) {
    this.name = name;
    this.link = link;
    this.options = options;
  }

  /** Opens an object. Its name must hold no secret. */
  public static ByteSource open(String name, Link link, RemoteOptions options) throws IOException {
    var source = new RangedSource(name, link, options);
    ByteBuffer start = ByteBuffer.allocate(HEAD_BYTES);
    if (source.persist(() -> source.learn(start.clear()))) {
      source.head = start.flip();
    } else {
      source.fetchWhole();
    }
    return source;
  }

  private boolean learn(ByteBuffer start) throws IOException {
    version = send(0, start, null);
    return version != null;
  }

  /** Returns a text that is equal for the same state of the object. */
  public String version() {
    Version own = requireNonNull(version);
    return own.tag().isEmpty() ? own.modified() : own.tag();
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public long sizeBytes() {
    return requireNonNull(version).sizeBytes();
  }

  @Override
  public boolean isRemote() {
    return true;
  }

  @Override
  public void read(long offsetBytes, ByteBuffer target) throws IOException {
    long originBytes = offsetBytes - target.position();
    if (offsetBytes < head.limit()) {
      int at = (int) offsetBytes;
      target.put(head.slice(at, Math.min(target.remaining(), head.limit() - at)));
    }
    if (!persist(() -> readRanges(originBytes, target))) {
      fetchWhole().read(originBytes + target.position(), target);
    }
  }

  /** Tells whether the server has sent all by ranges, of which it may shorten each. */
  private boolean readRanges(long originBytes, ByteBuffer target) throws IOException {
    while (target.hasRemaining()) {
      // Of an answer that fails nothing is kept: its length may have been its only flaw to show.
      ByteBuffer part = target.slice();
      if (whole != null || send(originBytes + target.position(), part, null) == null) {
        return false;
      }
      target.position(target.position() + part.position());
    }
    return true;
  }

  private synchronized TemporaryCopy fetchWhole() throws IOException {
    TemporaryCopy copy = whole;
    if (copy == null) {
      copy = persist(this::download);
      whole = copy;
    }
    if (isClosed) {
      copy.close();
    }
    return copy;
  }

  private TemporaryCopy download() throws IOException {
    var copy = new TemporaryCopy(name);
    try {
      Version found = requireNonNull(send(0, null, copy));
      if (version == null) {
        version = new Version(copy.sizeBytes(), found.tag(), found.modified());
      } else if (copy.sizeBytes() != sizeBytes()) {
        throw new Passing(
            "the answer has %s bytes, not %s".formatted(copy.sizeBytes(), sizeBytes()));
      }
      return copy;
    } catch (IOException | RuntimeException e) {
      copy.close();
      throw e;
    }
  }

  private @Nullable Version send(
      long startBytes, @Nullable ByteBuffer target, @Nullable TemporaryCopy copy)
      throws IOException {
    var request = new RangeRequest(name, options.timeout(), version, startBytes, target, copy);
    try {
      link.send(request);
    } finally {
      request.abandon();
    }
    return request.result();
  }

  private <T> T persist(Retries.Attempt<T> attempt) throws IOException {
    return Retries.persist(name, options, attempt);
  }

  @Override
  public void close() throws IOException {
    isClosed = true;
    TemporaryCopy copy = whole;
    if (copy != null) {
      copy.close();
    }
  }
}
