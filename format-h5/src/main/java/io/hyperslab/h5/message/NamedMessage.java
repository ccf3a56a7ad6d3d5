package io.hyperslab.h5.message;

import io.hyperslab.h5.disk.Cursor;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * A link or an attribute as it is stored, with all that a writer needs in order to keep it.
 *
 * @param order its creation order, if that is tracked
 * @param heapId its id in the owner's fractal heap, if it is there
 * @param pointer what the owner holds in place of a shared message
 */
public record NamedMessage(
    String name, long order, long heapId, Cursor body, @Nullable Cursor pointer) {
  /** Describes a link message. */
  public static NamedMessage ofLink(Cursor body, long heapId) throws IOException {
    LinkMessage link = LinkMessage.read(body.copy());
    return new NamedMessage(link.name(), link.creationOrder(), heapId, body, null);
  }

  /** Returns a cursor of the caller's own over the message. */
  @Override
  public Cursor body() {
    return body.copy();
  }

  /** Returns the bytes that the owner holds. */
  public byte[] held() throws IOException {
    Cursor in = (pointer == null ? body : pointer).copy();
    return in.bytes(in.remaining());
  }
}
