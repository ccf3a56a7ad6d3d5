package io.hyperslab.window;

import io.hyperslab.internal.ranks.onesided.OpenPost;
import java.io.IOException;

/** A period in which a rank's memory is open to the origins that {@link Window#post} named. */
public final class Post implements AutoCloseable {
  private final OpenPost post;

  Post(OpenPost post) {
    this.post = post;
  }

  /**
   * Moves what traffic can move now, and returns whether {@link #close} would end at once. Not
   * collective.
   */
  public boolean isComplete() throws IOException {
    return post.isComplete();
  }

  /**
   * Waits until every origin has closed its epoch, whose effects are then in this rank's memory. A
   * second call does nothing. Not collective.
   */
  @Override
  public void close() throws IOException {
    post.close();
  }
}
