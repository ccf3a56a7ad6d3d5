package io.hyperslab.schema;

import io.hyperslab.pack.Shape;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * How a variable is stored: chunks, filters and filling. None of it changes what is read from the
 * elements that were written. The classic formats have no chunks or filters and ignore them.
 */
public final class Encoding {
  private static final Encoding DEFAULTS = new Encoding(null, 0, false, false, true);

  private final @Nullable Shape chunk;
  private final int deflateLevel;
  private final boolean shuffle;
  private final boolean fletcher32;
  private final boolean fill;

  private Encoding(
      @Nullable Shape chunk, int deflateLevel, boolean shuffle, boolean fletcher32, boolean fill) {
    this.chunk = chunk;
    this.deflateLevel = deflateLevel;
    this.shuffle = shuffle;
    this.fletcher32 = fletcher32;
    this.fill = fill;
  }

  /** Returns the encoding with no filter, and chunks only where the format needs them. */
  public static Encoding defaults() {
    return DEFAULTS;
  }

  /** Stores the variable in chunks of this shape, which need not divide the variable's. */
  public Encoding withChunk(Shape shape) {
    if (shape.rank() == 0 || shape.elementCount() == 0) {
      throw new IllegalArgumentException("a chunk needs axes of length 1 or more, not " + shape);
    }
    return new Encoding(shape, deflateLevel, shuffle, fletcher32, fill);
  }

  /** Compresses each chunk, from level 1 (fastest) to 9 (smallest); 0 turns compression off. */
  public Encoding withDeflate(int level) {
    if (level < 0 || level > 9) {
      throw new IllegalArgumentException("the deflate level must be 0 to 9, not " + level);
    }
    return new Encoding(chunk, level, shuffle, fletcher32, fill);
  }

  /** Regroups each chunk's bytes by significance, which helps compression. */
  public Encoding withShuffle() {
    return new Encoding(chunk, deflateLevel, true, fletcher32, fill);
  }

  /** Adds a checksum to each chunk. */
  public Encoding withFletcher32() {
    return new Encoding(chunk, deflateLevel, shuffle, true, fill);
  }

  /** Skips storing fill values in this variable; elements that nobody writes are undefined. */
  public Encoding withoutFill() {
    return new Encoding(chunk, deflateLevel, shuffle, fletcher32, false);
  }

  /** Returns the chunk shape, if one was chosen. */
  public Optional<Shape> chunk() {
    return Optional.ofNullable(chunk);
  }

  /** Returns the deflate level, if chunks are compressed. */
  public OptionalInt deflateLevel() {
    return deflateLevel == 0 ? OptionalInt.empty() : OptionalInt.of(deflateLevel);
  }

  /** Tells whether chunks are shuffled. */
  public boolean shuffles() {
    return shuffle;
  }

  /** Tells whether chunks carry a Fletcher32 checksum. */
  public boolean checksums() {
    return fletcher32;
  }

  /** Tells whether elements that nobody writes hold the fill value. */
  public boolean fills() {
    return fill;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Encoding that
        && Objects.equals(chunk, that.chunk)
        && deflateLevel == that.deflateLevel
        && shuffle == that.shuffle
        && fletcher32 == that.fletcher32
        && fill == that.fill;
  }

  @Override
  public int hashCode() {
    return Objects.hash(chunk, deflateLevel, shuffle, fletcher32, fill);
  }

  @Override
  public String toString() {
    return (chunk == null ? "default layout" : "chunks " + chunk)
        + (shuffle ? ", shuffle" : "")
        + (deflateLevel > 0 ? ", deflate " + deflateLevel : "")
        + (fletcher32 ? ", fletcher32" : "")
        + (fill ? "" : ", no fill");
  }
}
