package io.hyperslab.internal.ranks.message;

import java.util.Arrays;

/**
 * What every message of a collective call carries, so that ranks which disagree are caught: 8 bits
 * of kind, 24 of root and 32 of a hash of the other arguments.
 */
public final class CallSignature {
  /** The signature of a point-to-point message. */
  public static final long NONE = 0;

  /** The signature of a window's data, whose size must be exactly what was announced. */
  public static final long EXACT = 1;

  /** The root of a call that has none. */
  public static final int NO_ROOT = -1;

  private CallSignature() {}

  static long of(Collective kind, int root, long arguments) {
    return (long) kind.code << 56 | (root + 1L) << 32 | (arguments * 0x9E3779B97F4A7C15L) >>> 32;
  }

  static boolean isLeaving(long signature) {
    return signature >>> 56 == Collective.LEAVE.code;
  }

  static boolean isStarted(long signature) {
    return (signature >>> 56 & Collective.STARTED) != 0;
  }

  static String describe(long signature) {
    long root = (signature >>> 32 & 0xFFFFFF) - 1;
    return Arrays.stream(Collective.values())
        .filter(kind -> kind.code == signature >>> 56)
        .map(kind -> root == NO_ROOT ? kind.call : kind.call + " with root " + root)
        .findFirst()
        .orElse("a transfer");
  }

  static String mismatch(int rank, Operation receive, int peer, int tag, long theirs, long bytes) {
    if (receive.tag != tag) {
      return stray(rank, peer, tag, theirs) + ", and went on to " + describe(receive.signature);
    }
    if (receive.signature == theirs) {
      return "in %s, rank %d sent %d bytes but rank %d expected %d"
          .formatted(describe(theirs), peer, bytes, rank, receive.lengthBytes);
    }
    return mismatch(rank, receive.signature, peer, theirs, tag);
  }

  static String mismatch(int rank, long ours, int peer, long theirs, int sequence) {
    if (isLeaving(ours) || isLeaving(theirs)) {
      return isLeaving(theirs)
          ? left(peer, rank, describe(ours))
          : left(rank, peer, describe(theirs));
    }
    if (ours >>> 32 == theirs >>> 32) {
      return "rank %d and rank %d called %s with different sizes, types or operators"
          .formatted(Math.min(rank, peer), Math.max(rank, peer), describe(ours));
    }
    return "rank %d called %s but rank %d called %s, as collective call %d of their communicator"
        .formatted(rank, describe(ours), peer, describe(theirs), sequence);
  }

  static String stray(int rank, int peer, int sequence, long theirs) {
    return "rank %d called %s as collective call %d of a communicator, but rank %d made no such call"
        .formatted(peer, describe(theirs), sequence, rank);
  }

  static String left(int leaver, int waiter, String call) {
    return "rank %d left the job while rank %d was in %s".formatted(leaver, waiter, call);
  }
}
