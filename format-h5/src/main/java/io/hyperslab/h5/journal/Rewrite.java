package io.hyperslab.h5.journal;

/** A change to committed bytes, in place. Rewrites apply in the order of their stages. */
@SuppressWarnings("ArrayRecordComponent") // never compared
public record Rewrite(int stage, long address, byte[] bytes) implements Comparable<Rewrite> {
  @Override
  public int compareTo(Rewrite other) {
    return Integer.compare(stage, other.stage);
  }
}
