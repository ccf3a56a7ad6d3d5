package io.hyperslab.tools;

import io.hyperslab.array.FileOptions;
import io.hyperslab.comm.Communicator;
import io.hyperslab.internal.copy.Choices;
import io.hyperslab.internal.copy.CopyJob;
import io.hyperslab.internal.copy.Ranges;
import io.hyperslab.schema.Encoding;
import io.hyperslab.schema.Format;
import io.hyperslab.source.Location;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/**
 * Copies a file, a part of it, or many files as one, in parallel and in bounded memory. Within one
 * format the copy is exact, and compressed chunks are moved without being decoded. It has a
 * temporary name until it is complete. A copier is an immutable set of choices.
 *
 * {@snippet lang = java:
 * Copier.to(NetCdf4.FORMAT).withDeflate(4).copy(world, source, target);
 * }
 *
 * <p>A variable or dimension is named by its path, or by a name that only one has. A name that is
 * wrong or ambiguous, and a cut that keeps nothing, are an {@link IllegalArgumentException} of
 * {@code copy}.
 */
public final class Copier {
  /** Hears how far a copy is: on every rank, in the thread that called {@link #copy}. */
  @FunctionalInterface
  public interface Progress {
    /**
     * Receives the bytes of fixed-size values that all ranks together have copied; chunks that are
     * moved count as they are stored. Throwing on any rank gives the copy up.
     */
    void update(long doneBytes, long totalBytes) throws IOException;
  }

  private final Choices choices;

  private Copier(Choices choices) {
    this.choices = choices;
  }

  /** Returns a copier that keeps each variable's chunks and filters, and replaces no file. */
  public static Copier to(Format format) {
    return sameFormat().with(next -> next.format = format);
  }

  /** As {@link #to}, in the format of the source. */
  public static Copier sameFormat() {
    return new Copier(new Choices());
  }

  private Copier with(Consumer<Choices> change) {
    var next = new Choices(choices);
    change.accept(next);
    if (next.format != null) {
      next.requireSuited(next.format);
    }
    return new Copier(next);
  }

  /** Compresses every array at a level from 1 to 9; 0 stores them all uncompressed. */
  public Copier withDeflate(int level) {
    return compressing(level, encoding -> encoding.withDeflate(level));
  }

  /** Compresses every array with Zstandard, from level 1 to 22; 0 stores them all uncompressed. */
  public Copier withZstandard(int level) {
    return compressing(level, encoding -> encoding.withZstandard(level));
  }

  private Copier compressing(int level, UnaryOperator<Encoding> compression) {
    Objects.requireNonNull(compression.apply(Encoding.defaults())); // Checks the level.
    return with(next -> {
      next.compression = compression;
      next.needOfChunks = level > 0 ? "compression" : next.needOfChunks;
    });
  }

  /** Regroups the bytes of every array's chunks by significance, which helps compression. */
  public Copier withShuffle() {
    return with(next -> {
      next.shuffles = true;
      next.needOfChunks = "compression";
    });
  }

  /**
   * Rounds floats to so many bits of mantissa, which <b>loses precision</b>; see {@link
   * Encoding#withBitRound}. It spares coordinates, bounds, variables that have no more bits, and
   * those whose {@code missing_value} would not survive.
   */
  public Copier withBitRound(int bits) {
    if (bits < 1 || bits > 52) {
      throw new IllegalArgumentException("the bits to keep must be 1 to 52, not " + bits);
    }
    return with(next -> {
      next.keptBits = bits;
      next.needOfChunks = "quantisation";
    });
  }

  /**
   * Gives the chunks of a dimension's variables this length along it. Their other axes keep their
   * chunk lengths; where there were no chunks, a fixed axis is whole and an unlimited one has 1.
   */
  public Copier withChunk(String dimension, long length) {
    if (length < 1) {
      throw new IllegalArgumentException(
          "the chunks of '%s' need a length of 1 or more, not %s".formatted(dimension, length));
    }
    return with(next -> {
      next.chunkLengths = new LinkedHashMap<>(next.chunkLengths);
      next.chunkLengths.put(dimension, length);
      next.needOfChunks = "chunks";
    });
  }

  /**
   * Copies only these variables or whole groups, with their dimensions, coordinates, bounds and
   * grid mappings, and the objects that they refer to.
   */
  public Copier withVariables(String... names) {
    if (names.length == 0) {
      throw new IllegalArgumentException("no variable is named");
    }
    return with(next -> next.variables = List.of(names));
  }

  /**
   * Keeps every {@code step}-th index of a dimension, from {@code start} up to but not including
   * {@code stop}. As in Python, a negative index counts from the end, and {@code stop} may pass it.
   */
  public Copier withSlice(String dimension, long start, long stop, long step) {
    return cutting(dimension, Ranges.slice(start, stop, step));
  }

  /**
   * Keeps the part of a dimension whose coordinates a text selects, such as "-10..10" or
   * "2001-01..2001-06"; see {@link io.hyperslab.cf.Axis#select}. Longitudes that cross the seam are
   * stored so that they run on.
   */
  public Copier withSelection(String dimension, String range) {
    return cutting(dimension, Ranges.selection(range));
  }

  private Copier cutting(String dimension, Choices.Range range) {
    var more = new ArrayList<>(choices.ranges);
    more.add(new Choices.NamedRange(dimension, range));
    return with(next -> next.ranges = more);
  }

  /** Joins several sources along a dimension, as {@code ArrayFile.openJoined} does. */
  public Copier joiningAlong(String dimension) {
    return with(next -> next.along = dimension);
  }

  /**
   * Goes on without what the copy cannot hold, which is otherwise refused.
   *
   * @param listener hears a line about each such thing, on rank 0, before any value is copied
   */
  public Copier skippingUnsupported(Consumer<String> listener) {
    return with(next -> next.skipped = listener);
  }

  /**
   * Lets all ranks together hold this much off the heap, or else two chunks each. More lets a large
   * variable be rechunked in longer runs. The default is a quarter of -Xmx, at most 1 GiB.
   */
  public Copier withBufferBytes(long sizeBytes) {
    if (sizeBytes < 1) {
      throw new IllegalArgumentException("the buffer needs 1 byte or more, not " + sizeBytes);
    }
    return with(next -> next.bufferBytes = sizeBytes);
  }

  /** Creates the copy with these options, such as hints or {@link FileOptions#replacing}. */
  public Copier withOptions(FileOptions replacement) {
    return with(next -> next.targetOptions = replacement);
  }

  /** Opens the sources with these options, such as {@link FileOptions#withRemote}. */
  public Copier withSourceOptions(FileOptions replacement) {
    return with(next -> next.sourceOptions = replacement);
  }

  /** Reports progress to a listener. */
  public Copier withProgress(Progress listener) {
    return with(next -> next.progress = listener::update);
  }

  /** Copies on one rank. */
  public void copy(Path source, Path target) throws IOException {
    copy(Communicator.self(), source, target);
  }

  /**
   * Copies with every rank taking a share. Collective; a failure reaches every rank, and leaves the
   * target's name as it was.
   *
   * @throws io.hyperslab.UnsupportedFeatureException naming what the format cannot hold
   */
  public void copy(Communicator ranks, Path source, Path target) throws IOException {
    copy(ranks, List.of(Location.of(source)), target);
  }

  /** Copies from paths or addresses; several need {@link #joiningAlong}. Collective. */
  public void copy(Communicator ranks, List<Location> sources, Path target) throws IOException {
    if (sources.isEmpty() || (sources.size() > 1 && choices.along == null)) {
      throw new IllegalArgumentException(
          "a copy takes one source, or several and a dimension to join them along");
    }
    CopyJob.run(
        ranks, choices, sources, target, (file, grows) -> new PhonyDimensions(file, grows)::axesOf);
  }
}
