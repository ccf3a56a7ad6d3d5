package io.hyperslab.internal.ranks.message;

import static java.util.Objects.requireNonNull;

import java.util.BitSet;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * The states of the ranks that one rank waits for, directly or through others. They are deadlocked
 * if all are stuck, no packet is in flight to any from a rank that it awaits, and a second survey
 * finds the same waits. A rank that is leaving the job will never help, whomever it awaits.
 */
final class Survey {
  private static final int RANKS_SHOWN = 8;

  private final Map<Integer, WaitState> states = new TreeMap<>();
  private final BitSet missing = new BitSet();
  private final BitSet known = new BitSet();

  void add(int rank, WaitState state) {
    states.put(rank, state);
    known.set(rank);
    if (!state.isLeaving()) {
      missing.or(state.awaited());
    }
    missing.andNot(known);
  }

  /** The next rank to ask, or -1 when the survey is complete. */
  int nextMissing() {
    return missing.nextSetBit(0);
  }

  /** Whether nothing can end the surveyor's wait. */
  boolean isClosed(int surveyor) {
    // Its busy threads matter only if they could release a rank that it waits for.
    boolean awaited =
        states.values().stream()
            .anyMatch(state -> !state.isLeaving() && state.awaited().get(surveyor));
    return (state(surveyor).stuck() || !awaited) && nothingInFlight();
  }

  private boolean nothingInFlight() {
    return states.entrySet().stream()
        .filter(entry -> !entry.getValue().isLeaving())
        .allMatch(entry ->
            entry.getValue().awaited().stream().allMatch(peer -> quiet(entry.getKey(), peer)));
  }

  boolean showsSameWaitsAs(Survey earlier) {
    return known.equals(earlier.known)
        && known.stream().allMatch(rank -> state(rank).waits() == earlier.state(rank).waits());
  }

  String describe() {
    String waits =
        states.entrySet().stream()
            .limit(RANKS_SHOWN)
            .map(entry ->
                entry.getValue().isLeaving()
                    ? "rank %d left the job".formatted(entry.getKey())
                    : entry.getValue().description())
            .collect(Collectors.joining("; "));
    int more = states.size() - RANKS_SHOWN;
    return "deadlock: " + waits + (more > 0 ? "; and %d more ranks wait".formatted(more) : "");
  }

  private boolean quiet(int rank, int peer) {
    WaitState.Traffic ours = state(rank).with(peer);
    WaitState.Traffic theirs = state(peer).with(rank);
    return ours.sent() == theirs.received() && ours.received() == theirs.sent();
  }

  private WaitState state(int rank) {
    return requireNonNull(states.get(rank));
  }
}
