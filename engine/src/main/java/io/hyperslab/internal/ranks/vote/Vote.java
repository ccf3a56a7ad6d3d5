package io.hyperslab.internal.ranks.vote;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hyperslab.JobFailedException;
import io.hyperslab.comm.Communicator;
import io.hyperslab.comm.Operator;
import io.hyperslab.pack.Slab;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * The one message by which ranks settle a step of a collective call: whether any failed, whether
 * their arguments are the same, some flags, and news from one of them. It is a barrier, and when
 * all is well it costs one all-reduce and allocates nothing. For one thread at a time.
 *
 * <pre>
 * ballot = flags call ~call hash ~hash newsBytes news*      (64-bit words, joined by OR)
 * </pre>
 *
 * Words are the same on all ranks that gave them if their OR shares no bit with their complements'.
 */
public final class Vote {
  private static final int FLAGS = 0;
  private static final int CALL = 1;
  private static final int HASH = 3;
  private static final int NEWS_BYTES = 5;
  private static final int NEWS = 6;
  private static final int WORDS = 16;
  private static final int SHORT_NEWS_BYTES = (WORDS - NEWS) * Long.BYTES;
  private static final long FAILED = 1L << Integer.SIZE;

  private final Communicator ranks;
  private final long[] ballot = new long[WORDS];
  private final Slab message = Slab.of(ballot);
  private String call = "";
  private @Nullable Exception failure;
  private byte @Nullable [] news;

  /** Prepares to vote among these ranks, any number of times. */
  public Vote(Communicator ranks) {
    this.ranks = ranks;
  }

  /** Starts an empty ballot. Ranks that name different calls fail the job. */
  public Vote begin(String name) {
    Arrays.fill(ballot, 0);
    call = name;
    failure = null;
    news = null;
    ballot[CALL] = name.hashCode();
    ballot[CALL + 1] = ~ballot[CALL];
    return this;
  }

  /** Notes that this rank's part has failed. The first failure counts. */
  public Vote fail(Exception cause) {
    failure = failure == null ? cause : failure;
    ballot[FLAGS] |= FAILED;
    return this;
  }

  /** Raises flags, which every rank then {@link #has}. */
  public Vote raise(int flags) {
    ballot[FLAGS] |= Integer.toUnsignedLong(flags);
    return this;
  }

  /** Gives a hash to be compared with the other ranks'. A rank that gives none abstains. */
  public Vote compare(long hash) {
    ballot[HASH] = hash;
    ballot[HASH + 1] = ~hash;
    return this;
  }

  /** Gives every rank some {@link #news}. Only rank 0 may; long news costs a broadcast. */
  public Vote announce(byte[] bytes) {
    news = bytes;
    ballot[NEWS_BYTES] = bytes.length;
    for (int i = 0; i < bytes.length && bytes.length <= SHORT_NEWS_BYTES; i++) {
      ballot[NEWS + i / Long.BYTES] |= (bytes[i] & 0xFFL) << (i % Long.BYTES * Byte.SIZE);
    }
    return this;
  }

  /**
   * Votes. A rank that failed throws its own exception, and the others one that names the rank, the
   * call and the cause. Collective.
   */
  public Vote cast() throws IOException {
    meet();
    return conclude();
  }

  /**
   * As {@link #cast}, but hashes that differ count for more than failures, which they often cause.
   *
   * @return false if they differ; then every rank throws its {@link #dissent}
   */
  public boolean agrees() throws IOException {
    meet();
    if (isUnanimous()) {
      conclude();
    }
    return isUnanimous();
  }

  /**
   * Returns the error for hashes that were not the same, which names the first difference.
   * Collective.
   *
   * @param arguments describes what this rank hashed
   */
  public IllegalArgumentException dissent(List<String> arguments) throws IOException {
    return new IllegalArgumentException(call + ": " + Dissent.describe(ranks, arguments));
  }

  /** Tells whether any rank raised one of these flags. */
  public boolean has(int flags) {
    return ((int) ballot[FLAGS] & flags) != 0;
  }

  /** Tells whether the ranks that gave a hash gave the same. */
  public boolean isUnanimous() {
    return (ballot[HASH] & ballot[HASH + 1]) == 0;
  }

  /** Returns what rank 0 announced. */
  public byte[] news() {
    return news == null ? new byte[0] : news;
  }

  /** Mixes a number into a hash. */
  public static long hash(long seed, long value) {
    long mixed = (seed ^ value) * 0x9E3779B97F4A7C15L + 1;
    return mixed ^ (mixed >>> 29);
  }

  /** Mixes a text into a hash, by two sums that the JDK takes quickly even in a cold JVM. */
  public static long hash(long seed, String text) {
    var checksum = new CRC32();
    checksum.update(text.getBytes(UTF_8));
    return hash(seed, checksum.getValue() << Integer.SIZE ^ text.hashCode());
  }

  /** Returns the hash of some lines. */
  public static long hash(List<String> lines) {
    long hash = 0;
    for (String line : lines) {
      hash = hash(hash, line);
    }
    return hash;
  }

  private void meet() throws IOException {
    if (ranks.size() == 1) {
      return;
    }
    try {
      ranks.allReduce(message, message, Operator.BIT_OR);
      if ((ballot[CALL] & ballot[CALL + 1]) != 0) {
        String reason = "ranks are in different calls: " + Dissent.describe(ranks, List.of(call));
        ranks.abort(reason);
        throw new JobFailedException(reason);
      }
    } catch (IOException jobFailure) {
      if (failure != null && !failure.equals(jobFailure)) {
        failure.addSuppressed(jobFailure);
      }
      Causes.rethrow(failure);
      throw jobFailure;
    }
  }

  private Vote conclude() throws IOException {
    if ((ballot[FLAGS] & FAILED) != 0) {
      Causes.rethrow(ranks.size() == 1 ? failure : Dissent.failure(ranks, call, failure));
    }
    if (ballot[NEWS_BYTES] > SHORT_NEWS_BYTES && ranks.size() > 1) {
      news = ranks.broadcast(news(), 0);
    } else if (ballot[NEWS_BYTES] > 0 && news == null) {
      news = new byte[(int) ballot[NEWS_BYTES]];
      for (int i = 0; i < news.length; i++) {
        news[i] = (byte) (ballot[NEWS + i / Long.BYTES] >>> (i % Long.BYTES * Byte.SIZE));
      }
    }
    return this;
  }
}
