package io.hyperslab.comm;

/**
 * What is known of a message.
 *
 * @param source the sender's rank in the communicator, or {@link Communicator#NO_RANK}
 * @param tag the tag that it was sent with
 * @param sizeBytes the length of its packed data, which may be less than the buffer's
 */
public record Status(int source, int tag, long sizeBytes) {
  static final Status NONE = new Status(Communicator.NO_RANK, Communicator.ANY_TAG, 0);
}
