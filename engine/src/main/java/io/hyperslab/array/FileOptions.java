package io.hyperslab.array;

import io.hyperslab.hint.Hints;
import io.hyperslab.source.Location;
import io.hyperslab.source.RemoteOptions;
import java.util.EnumSet;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Immutable choices for creating or opening an {@link ArrayFile}; the same on every rank. */
public final class FileOptions {
  private static final FileOptions DEFAULTS =
      new FileOptions(
          EnumSet.noneOf(Choice.class), Hints.none(), null, List.of(), null, 256L << 20);

  enum Choice {
    WRITABLE,
    REPLACING,
    PUBLISH_ON_COMMIT,
    NO_FILL,
    FOLLOW_LINKS
  }

  private final EnumSet<Choice> choices;
  private final Hints hints;
  private final @Nullable RemoteOptions remote;
  private final List<Location> linkFolders;
  private final @Nullable Consumer<String> missingSources;
  private final long copyLimitBytes;

  private FileOptions(
      EnumSet<Choice> choices,
      Hints hints,
      @Nullable RemoteOptions remote,
      List<Location> linkFolders,
      @Nullable Consumer<String> missingSources,
      long copyLimitBytes) {
    this.choices = choices;
    this.hints = hints;
    this.remote = remote;
    this.linkFolders = linkFolders;
    this.missingSources = missingSources;
    this.copyLimitBytes = copyLimitBytes;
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
    return new FileOptions(
        choices, replacement, remote, linkFolders, missingSources, copyLimitBytes);
  }

  /** Sets how an address is reached: headers, time limits, retries. Ranks may differ in these. */
  public FileOptions withRemote(RemoteOptions replacement) {
    return new FileOptions(
        choices, hints, replacement, linkFolders, missingSources, copyLimitBytes);
  }

  RemoteOptions remote() {
    return remote == null ? RemoteOptions.defaults() : remote;
  }

  /**
   * Lets a read-only HDF5 file follow its external links, virtual datasets and external storage. A
   * name is looked up beside the file that holds it, and must lead into the folder of the file that
   * was opened, into one of these, or below.
   */
  public FileOptions followingLinks(Location... otherFolders) {
    return new FileOptions(
        with(Choice.FOLLOW_LINKS).choices,
        hints,
        remote,
        List.of(otherFolders),
        missingSources,
        copyLimitBytes);
  }

  /**
   * Tells a listener, once for each, of the sources that a read of a virtual dataset finds missing.
   * Fill values stand in for them, unless the listener throws.
   */
  public FileOptions reportingMissingSources(Consumer<String> listener) {
    return new FileOptions(choices, hints, remote, linkFolders, listener, copyLimitBytes);
  }

  /**
   * Sets how much a rank's copies may take while batches are under way in the background; the
   * default is 256 MiB. Past it, {@link Batch#writeCopy} waits for the oldest of them.
   */
  public FileOptions withCopyLimitBytes(long limitBytes) {
    if (limitBytes < 0) {
      throw new IllegalArgumentException("the limit on copies is negative: " + limitBytes);
    }
    return new FileOptions(choices, hints, remote, linkFolders, missingSources, limitBytes);
  }

  long copyLimitBytes() {
    return copyLimitBytes;
  }

  List<Location> linkFolders() {
    return linkFolders;
  }

  void reportMissing(String message) {
    if (missingSources != null) {
      missingSources.accept(message);
    }
  }

  FileOptions without(Choice choice) {
    EnumSet<Choice> fewer = EnumSet.copyOf(choices);
    fewer.remove(choice);
    return new FileOptions(fewer, hints, remote, linkFolders, missingSources, copyLimitBytes);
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
    return new FileOptions(more, hints, remote, linkFolders, missingSources, copyLimitBytes);
  }

  @Override
  public String toString() {
    return "options " + choices + " and hints " + hints.asMap();
  }
}
