package io.hyperslab.internal.ranks.memory;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;

/**
 * Tells a peer where some of this rank's memory is.
 *
 * @param id the loan, the shared block, or the address of the word that proves the process
 * @param offsetBytes within the shared block or the process
 * @param proof the value of that word
 */
public record Address(Kind kind, long id, long offsetBytes, long proof) {
  /** The size of the encoded form. */
  public static final int BYTES = 4 * Long.BYTES;

  /** Memory that no peer can reach. */
  public static final Address NONE = new Address(Kind.NONE, 0, 0, 0);

  private static final List<Kind> KINDS = List.of(Kind.values());

  /** How the memory is reached. */
  public enum Kind {
    NONE,
    LOAN,
    SHARED,
    PROCESS
  }

  /** Decodes an address that a peer wrote. */
  public static Address read(MemorySegment source, long offsetBytes) {
    return new Address(
        KINDS.get(Math.toIntExact(source.get(JAVA_LONG_UNALIGNED, offsetBytes))),
        source.get(JAVA_LONG_UNALIGNED, offsetBytes + 8),
        source.get(JAVA_LONG_UNALIGNED, offsetBytes + 16),
        source.get(JAVA_LONG_UNALIGNED, offsetBytes + 24));
  }

  /** Encodes this address after some other words. */
  public long[] after(long... words) {
    long[] all = Arrays.copyOf(words, words.length + 4);
    all[words.length] = KINDS.indexOf(kind);
    all[words.length + 1] = id;
    all[words.length + 2] = offsetBytes;
    all[words.length + 3] = proof;
    return all;
  }

  /** Whether this names any memory. */
  public boolean exists() {
    return kind != Kind.NONE;
  }
}
