package io.hyperslab.internal.ranks.trace;

import io.hyperslab.comm.Communicator;
import io.hyperslab.internal.ranks.message.Endpoint;
import io.hyperslab.internal.ranks.message.RankGroup;
import io.hyperslab.internal.ranks.transport.TraceSink;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** A call on a file in its job's trace, until it is closed on the thread that began it. */
public final class Span implements AutoCloseable {
  private static final Span UNTRACED = new Span(null, 0);

  private final @Nullable Endpoint endpoint;
  private final long token;

  private Span(@Nullable Endpoint endpoint, long token) {
    this.endpoint = endpoint;
    this.token = token;
  }

  /**
   * Records that a call has begun. Unless the job is traced, it does and allocates nothing.
   *
   * @param call a constant name, such as {@code ArrayFile.write}
   */
  public static Span begin(Communicator ranks, String call, Path file, long bytes) {
    Endpoint endpoint = RankGroup.of(ranks).endpoint();
    TraceSink sink = endpoint.trace();
    return sink == null
        ? UNTRACED
        : new Span(endpoint, sink.begin(call, TraceSink.NO_PEER, file.toString(), bytes));
  }

  @Override
  public void close() {
    TraceSink sink = endpoint == null ? null : endpoint.trace();
    if (sink != null) {
      sink.end(token);
    }
  }
}
