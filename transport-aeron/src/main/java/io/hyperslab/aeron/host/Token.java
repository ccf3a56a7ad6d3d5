package io.hyperslab.aeron.host;

import java.security.SecureRandom;
import java.util.HexFormat;

/**
 * A job's random secret. Every Aeron packet names a stream and a session, so the token chooses
 * those numbers: a packet carries 64 bits of it at no cost, and tells who sent it to whom.
 */
public record Token(long high, long low) {
  /** For a job that never leaves its private directory. */
  public static final Token LOCAL = new Token(1L << 32, 0);

  /** Draws a new token. */
  public static Token random() {
    SecureRandom random = new SecureRandom();
    return new Token(random.nextLong(), random.nextLong());
  }

  /** Reads what {@link #text} wrote. */
  public static Token parse(String text) {
    return new Token(
        HexFormat.fromHexDigitsToLong(text, 0, 16), HexFormat.fromHexDigitsToLong(text, 16, 32));
  }

  /** The token in hexadecimal. */
  public String text() {
    return HexFormat.of().toHexDigits(high) + HexFormat.of().toHexDigits(low);
  }

  /** The stream on which a rank receives. */
  public int streamOf(int receiver) {
    return (int) (high >> 32) + receiver;
  }

  /** The session in which a rank sends. */
  public int sessionOf(int sender) {
    return (int) high + sender;
  }

  /** The rank that sends in a session. */
  public int senderOf(int sessionId) {
    return sessionId - (int) high;
  }

  /** Whether a packet's numbers belong to a pair of ranks in a job of this size. */
  public boolean admits(int streamId, int sessionId, int size) {
    return Integer.compareUnsigned(streamId - streamOf(0), size) < 0
        && Integer.compareUnsigned(senderOf(sessionId), size) < 0;
  }
}
