package io.hyperslab.schema;

import io.hyperslab.pack.Shape;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * How a variable is stored: chunks, filters and filling. Only {@link #withBitRound} changes what is
 * read from the elements that were written. The classic formats have no chunks, filters or rounding
 * and ignore them.
 *
 * <p>The calls that name a filter keep the usual order: shuffle, one compression, checksum. A new
 * compression replaces every filter but those other two.
 */
@SuppressWarnings("serial") // Its collections are the JDK's, which can be serialised.
public final class Encoding implements Serializable {
  private static final long serialVersionUID = 1L;

  /** The attribute by which netCDF-C states how many bits {@link #withBitRound} keeps. */
  public static final String BIT_ROUND_ATTRIBUTE = "_QuantizeBitRoundNumberOfSignificantBits";

  private static final Encoding DEFAULTS = new Encoding(null, List.of(), false, 0, true);
  private static final int MOST_FILTERS = 32;

  private final @Nullable Shape chunk;
  private final List<Filter> filters;
  private final boolean listed;
  private final int keptBits;
  private final boolean fill;

  private Encoding(
      @Nullable Shape chunk, List<Filter> filters, boolean listed, int keptBits, boolean fill) {
    if (filters.size() > MOST_FILTERS) {
      throw new IllegalArgumentException(
          "a variable has at most 32 filters, not " + filters.size());
    }
    this.chunk = chunk;
    this.filters = List.copyOf(filters);
    this.listed = listed;
    this.keptBits = keptBits;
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
    return new Encoding(shape, filters, listed, keptBits, fill);
  }

  /**
   * Replaces all filters by these, in the order in which a write applies them. They are stored just
   * so, also for strings. A chunk that is written skips those that no codec here can apply.
   */
  public Encoding withFilters(List<Filter> replacement) {
    return new Encoding(chunk, replacement, !replacement.isEmpty(), keptBits, fill);
  }

  /** Compresses each chunk, from level 1 (fastest) to 9 (smallest); 0 turns compression off. */
  public Encoding withDeflate(int level) {
    if (level < 0 || level > 9) {
      throw new IllegalArgumentException("the deflate level must be 0 to 9, not " + level);
    }
    return compressedBy(level == 0 ? null : Filter.of(Filter.DEFLATE, level));
  }

  /** Compresses with Zstandard, from level 1 (fastest) to 22; 0 turns compression off. */
  public Encoding withZstandard(int level) {
    if (level < 0 || level > 22) {
      throw new IllegalArgumentException("the Zstandard level must be 0 to 22, not " + level);
    }
    return compressedBy(level == 0 ? null : Filter.of(Filter.ZSTANDARD, level));
  }

  /** Compresses with LZ4, which is the fastest and saves the least. */
  public Encoding withLz4() {
    return compressedBy(Filter.of(Filter.LZ4, 0));
  }

  private Encoding compressedBy(@Nullable Filter compression) {
    var kept = new ArrayList<Filter>();
    int place = -1;
    for (Filter filter : filters) {
      if (filter.id() == Filter.SHUFFLE || filter.id() == Filter.FLETCHER32) {
        kept.add(filter);
      }
      if (filter.id() != Filter.FLETCHER32) {
        place = kept.size();
      }
    }
    if (compression != null) {
      kept.add(Math.max(0, place), compression);
    }
    return new Encoding(chunk, kept, listed, keptBits, fill);
  }

  /** Regroups each chunk's bytes by significance, which helps compression. */
  public Encoding withShuffle() {
    return shuffles() ? this : adding(0, Filter.of(Filter.SHUFFLE));
  }

  /** Adds a checksum to each chunk. */
  public Encoding withFletcher32() {
    return checksums() ? this : adding(filters.size(), Filter.of(Filter.FLETCHER32));
  }

  private Encoding adding(int place, Filter filter) {
    var longer = new ArrayList<>(filters);
    longer.add(place, filter);
    return new Encoding(chunk, longer, listed, keptBits, fill);
  }

  /**
   * Rounds each float or double that is written to this many bits of mantissa, so that it
   * compresses better. That <b>loses precision</b>: a normal number changes by at most 2 to the
   * power of {@code -bits - 1} of itself. The fill value, infinities and NaN stay as they are. The
   * variable gets the attribute {@link #BIT_ROUND_ATTRIBUTE}.
   *
   * @param bits up to 23 for floats and 52 for doubles; 0 turns rounding off
   */
  public Encoding withBitRound(int bits) {
    if (bits < 0 || bits > 52) {
      throw new IllegalArgumentException("the bits to keep must be 0 to 52, not " + bits);
    }
    return new Encoding(chunk, filters, listed, bits, fill);
  }

  /** Skips storing fill values in this variable; elements that nobody writes are undefined. */
  public Encoding withoutFill() {
    return new Encoding(chunk, filters, listed, keptBits, false);
  }

  /** Returns the chunk shape, if one was chosen. */
  public Optional<Shape> chunk() {
    return Optional.ofNullable(chunk);
  }

  /** Returns the filters, in the order in which a write applies them. */
  public List<Filter> filters() {
    return filters;
  }

  /**
   * Tells whether the filters came from {@link #withFilters} or from a file. Others are left out
   * where they gain nothing: for elements of no fixed size, whose chunks hold only pointers. This
   * takes no part in equality.
   */
  public boolean listsFilters() {
    return listed;
  }

  /** Returns the deflate level, if chunks are compressed by deflate. */
  public OptionalInt deflateLevel() {
    Filter deflate = find(Filter.DEFLATE);
    int level =
        deflate == null || deflate.parameters().isEmpty() ? 0 : deflate.parameters().getFirst();
    return level <= 0 ? OptionalInt.empty() : OptionalInt.of(Math.min(level, 9));
  }

  /** Tells whether chunks are shuffled. */
  public boolean shuffles() {
    return find(Filter.SHUFFLE) != null;
  }

  /** Tells whether chunks carry a Fletcher32 checksum. */
  public boolean checksums() {
    return find(Filter.FLETCHER32) != null;
  }

  private @Nullable Filter find(int id) {
    for (Filter filter : filters) {
      if (filter.id() == id) {
        return filter;
      }
    }
    return null;
  }

  /** Returns the bits of mantissa that writes keep, if they round. */
  public OptionalInt bitRound() {
    return keptBits == 0 ? OptionalInt.empty() : OptionalInt.of(keptBits);
  }

  /** Tells whether elements that nobody writes hold the fill value. */
  public boolean fills() {
    return fill;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Encoding that
        && Objects.equals(chunk, that.chunk)
        && filters.equals(that.filters)
        && keptBits == that.keptBits
        && fill == that.fill;
  }

  @Override
  public int hashCode() {
    return Objects.hash(chunk, filters, keptBits, fill);
  }

  @Override
  public String toString() {
    var text = new StringBuilder(chunk == null ? "default layout" : "chunks " + chunk);
    if (keptBits > 0) {
      text.append(", rounded to ").append(keptBits).append(" bits");
    }
    for (int i = 0; i < filters.size(); i++) {
      text.append(", ").append(filters.get(i));
    }
    return text.append(fill ? "" : ", no fill").toString();
  }
}
