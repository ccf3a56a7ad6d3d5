package io.hyperslab.array;

import io.hyperslab.hint.Hints;
import io.hyperslab.source.RemoteOptions;
import java.util.EnumSet;
import org.jspecify.annotations.Nullable;

/** Immutable choices for creating or opening an {@link ArrayFile}; the same on every rank. */
public final class FileOptions {
  private static final FileOptions DEFAULTS =
      new FileOptions(EnumSet.noneOf(Choice.class), Hints.none(), null);

  enum Choice {
    WRITABLE,
    REPLACING,
    PUBLISH_ON_COMMIT,
    NO_FILL
  }

  private final EnumSet<Choice> choices;
  private final Hints hints;
  private final @Nullable RemoteOptions remote;

  private FileOptions(EnumSet<Choice> choices, Hints hints, @Nullable RemoteOptions remote) {
    this.choices = choices;
    this.hints = hints;
    this.remote = remote;
  }

  /** Returns the options that open read-only, never replace a file, and store fill values. */
  public static FileOptions defaults() {
    return DEFAULTS;
  }

  /** Lets {@code open} change the file. A created file is always writable. */
  public FileOptions writable() {
    return with(Choice.WRITABLE);
  }

  /** Lets {@code create} replace a file of the same name, by one atomic rename. */
  public FileOptions replacing() {
    return with(Choice.REPLACING);
  }

  /**
   * Publishes nothing but by {@code commit} or {@code sync}: a created file has a temporary name
   * until the first, and {@code close} discards what came after the last. For checkpoints.
   */
  public FileOptions publishingOnCommit() {
    return with(Choice.PUBLISH_ON_COMMIT);
  }

  /**
   * Skips storing fill values, which is faster when every element will be written. Elements that
   * nobody writes are then undefined.
   */
  public FileOptions withoutFill() {
    return with(Choice.NO_FILL);
  }

  /** Adds a hint for the storage or the format, such as "cb_nodes" or "nc_var_align_size". */
  public FileOptions withHint(String key, String value) {
    return withHints(hints.with(key, value));
  }

  /** Replaces all hints. */
  public FileOptions withHints(Hints replacement) {
    return new FileOptions(choices, replacement, remote);
  }

  /** Sets how an address is reached: headers, time limits, retries. Ranks may differ in these. */
  public FileOptions withRemote(RemoteOptions replacement) {
    return new FileOptions(choices, hints, replacement);
  }

  /** Returns how an address is reached. */
  public RemoteOptions remote() {
    return remote == null ? RemoteOptions.defaults() : remote;
  }

  boolean has(Choice choice) {
    return choices.contains(choice);
  }

  Hints hints() {
    return hints;
  }

  private FileOptions with(Choice choice) {
    EnumSet<Choice> more = EnumSet.copyOf(choices);
    more.add(choice);
    return new FileOptions(more, hints, remote);
  }

  @Override
  public String toString() {
    return "options " + choices + " and hints " + hints.asMap();
  }
}
