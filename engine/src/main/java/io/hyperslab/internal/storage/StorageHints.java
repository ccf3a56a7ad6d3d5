package io.hyperslab.internal.storage;

import io.hyperslab.hint.Hints;
import io.hyperslab.internal.ranks.vote.Vote;
import io.hyperslab.internal.text.HintValues;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * The hints that storage understands, parsed. A count or size of 0 means that none was given.
 *
 * @param bufferBytes an aggregator's two windows together
 */
record StorageHints(
    Mode mode,
    Grouping grouping,
    int aggregators,
    int bufferBytes,
    int stripeCount,
    long stripeBytes,
    Set<String> unknown) {

  /** How bytes reach the file. */
  enum Mode {
    AUTO,
    MAPPED,
    AGGREGATED,
    POSITIONAL
  }

  private static final int PAGE_BYTES = 4096;

  /** The largest page in use on common hosts. */
  static final int LARGE_PAGE_BYTES = 64 << 10;

  private static final int DEFAULT_BUFFER_BYTES = 4 << 20;
  private static final int MAX_BUFFER_BYTES = 1 << 30;

  private static final List<String> KEYS =
      List.of(
          "storage",
          "cb_grouping",
          "cb_nodes",
          "cb_buffer_size",
          "striping_factor",
          "striping_unit");

  static StorageHints of(Hints hints, int ranks) {
    Set<String> unknown = new HashSet<>(hints.asMap().keySet());
    unknown.removeAll(KEYS);
    long stripeBytes = roundUp(number(hints, "striping_unit", 1L << 40), PAGE_BYTES);
    long bufferBytes = number(hints, "cb_buffer_size", MAX_BUFFER_BYTES);
    if (bufferBytes == 0) {
      bufferBytes = Math.clamp(2 * stripeBytes, DEFAULT_BUFFER_BYTES, 32 << 20);
    }
    long step = 2L * (bufferBytes < 2 * LARGE_PAGE_BYTES ? PAGE_BYTES : LARGE_PAGE_BYTES);
    return new StorageHints(
        choice(hints, "storage", Mode.values()),
        choice(hints, "cb_grouping", Grouping.values()),
        (int) number(hints, "cb_nodes", ranks),
        (int) Math.max(step, bufferBytes / step * step),
        (int) number(hints, "striping_factor", Integer.MAX_VALUE),
        stripeBytes,
        unknown);
  }

  /** Tells whether the hints say who is to write, so that no rank may pass the aggregators by. */
  boolean choosesWriters() {
    return mode != Mode.AUTO
        || grouping != Grouping.HOST
        || aggregators > 0
        || stripeCount > 0
        || stripeBytes > 0;
  }

  /** Returns the most that an aggregator holds of the file in one cycle. */
  int windowBytes() {
    return (int) Math.min(bufferBytes / 2, domainBytes());
  }

  /** Returns the length of the ranges that aggregators own in turn: a stripe, if that is known. */
  long domainBytes() {
    return stripeBytes > 0 ? stripeBytes : bufferBytes / 2;
  }

  @SuppressWarnings("deprecation") // It is deprecated only for users.
  Hints inEffect(Mode chosenMode, int chosenAggregators) {
    return Hints.none()
        .with("storage", word(chosenMode))
        .with("cb_grouping", word(grouping))
        .with("cb_nodes", chosenAggregators)
        .with("cb_buffer_size", bufferBytes)
        .with("striping_factor", stripeCount)
        .with("striping_unit", stripeBytes)
        .withUnknown(unknown);
  }

  /** Returns the hash of all that {@link #lines} describes. */
  long hash() {
    long hash = Vote.hash(Vote.hash(mode.name().hashCode(), grouping.name()), aggregators);
    return Vote.hash(Vote.hash(Vote.hash(hash, bufferBytes), stripeCount), stripeBytes);
  }

  /** Describes the settings, which all ranks must share. */
  List<String> lines() {
    return inEffect(mode, aggregators).asMap().entrySet().stream()
        .map(hint -> "the hint " + hint)
        .toList();
  }

  private static long roundUp(long value, long step) {
    return Math.ceilDiv(value, step) * step;
  }

  /** These hints are wishes, so one that is too large is cut to what can be had. */
  private static long number(Hints hints, String key, long most) {
    return Math.min(HintValues.number(hints, key, 0, Long.MAX_VALUE).orElse(0), most);
  }

  /** The first choice is the default. */
  private static <T extends Enum<T>> T choice(Hints hints, String key, T[] choices) {
    var words = new ArrayList<String>();
    for (T choice : choices) {
      words.add(word(choice));
    }
    return choices[words.indexOf(HintValues.word(hints, key, words))];
  }

  private static String word(Enum<?> choice) {
    return choice.name().toLowerCase(Locale.ROOT);
  }
}
