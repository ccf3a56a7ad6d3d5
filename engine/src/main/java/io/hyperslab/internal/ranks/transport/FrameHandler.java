package io.hyperslab.internal.ranks.transport;

import java.lang.foreign.MemorySegment;

/** Takes the frames that {@link Transport#poll} finds. */
@FunctionalInterface
public interface FrameHandler {
  /**
   * Consumes one frame, whose memory is lent until the call returns. The handler checks the
   * contents, never throws, and never claims or polls; it may call {@link Transport#fail}.
   *
   * @param rank the sender, which the transport vouches for
   * @param lengthBytes exactly the length that was claimed
   */
  void onFrame(int rank, MemorySegment memory, long offsetBytes, int lengthBytes);
}
