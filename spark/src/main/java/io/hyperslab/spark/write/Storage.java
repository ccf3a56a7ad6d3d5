package io.hyperslab.spark.write;

import io.hyperslab.cdf.Cdf;
import io.hyperslab.h5.Hdf5;
import io.hyperslab.h5.NetCdf4;
import io.hyperslab.internal.arrays.chunk.Boxes;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Encoding;
import io.hyperslab.schema.Format;
import io.hyperslab.spark.files.Options;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The format, filters and chunks that a write's options ask for. */
final class Storage {
  private static final long CHUNK_CELLS = 1 << 18;
  private static final long BLOCK_BYTES = 16 << 20;
  private static final long MOST_BLOCK_BYTES = 256 << 20;

  final Format format;
  private final Options options;
  private final Encoding filters;

  /** Reads the options. A file that is appended to gives the defaults. */
  Storage(Options options, String path, @Nullable Former former) {
    this.options = options;
    boolean isHdf5 = path.toLowerCase(Locale.ROOT).matches(".*\\.(h5|hdf5)");
    Format usual = former != null ? former.format() : isHdf5 ? Hdf5.FORMAT : NetCdf4.FORMAT;
    format =
        options
            .choice("fileFormat", "netcdf4", "cdf5", "hdf5")
            .<Format>map(name ->
                switch (name) {
                  case "cdf5" -> Cdf.V5;
                  case "hdf5" -> Hdf5.FORMAT;
                  default -> NetCdf4.FORMAT;
                })
            .orElse(usual);
    boolean isClassic = format.id().startsWith("cdf");
    Optional<String> codec = options.choice("compression", "none", "deflate", "zstd", "lz4");
    if (isClassic && (!codec.orElse("none").equals("none") || options.get("chunks").isPresent())) {
      throw new IllegalArgumentException("CDF-5 has neither compression nor chunks; use netcdf4");
    }
    filters =
        former != null && codec.isEmpty() && !isClassic
            ? Encoding.defaults().withFilters(former.filters())
            : filters(codec.orElse(isClassic ? "none" : "deflate"));
  }

  private Encoding filters(String codec) {
    long[] levels = options.numbers("compressionLevel");
    int level = levels.length == 0 ? 3 : Math.clamp(levels[0], -1, Integer.MAX_VALUE);
    if (levels.length > (codec.equals("deflate") || codec.equals("zstd") ? 1 : 0)) {
      throw options.refusal("compressionLevel", "one number, and only for deflate or zstd");
    }
    Encoding none = Encoding.defaults();
    Encoding base = options.flag("shuffle", true) ? none.withShuffle() : none;
    return switch (codec) {
      case "deflate" -> base.withDeflate(level);
      case "zstd" -> base.withZstandard(level);
      case "lz4" -> base.withLz4();
      default -> none;
    };
  }

  private boolean isChunked() {
    return !filters.filters().isEmpty() || options.get("chunks").isPresent();
  }

  /** Returns the box that a task assembles. Chunks near a cube suit a query along any axis. */
  Shape block(Shape shape, int cellBytes) {
    long cells = Math.clamp(BLOCK_BYTES / cellBytes, 1, CHUNK_CELLS);
    if (!isChunked()) {
      return Boxes.stretch(shape, cells);
    }
    long[] lengths = options.numbers("chunks");
    if (lengths.length == 0) {
      lengths = shape.lengths();
      long[] parts = new long[lengths.length];
      Arrays.fill(parts, 1);
      while (Shape.of(lengths).elementCount() > cells) {
        int longest = 0;
        for (int axis = 0; axis < lengths.length; axis++) {
          longest = lengths[axis] > lengths[longest] ? axis : longest;
        }
        lengths[longest] = Math.ceilDiv(shape.length(longest), ++parts[longest]);
      }
    }
    if (lengths.length != shape.rank() || Arrays.stream(lengths).anyMatch(length -> length < 1)) {
      throw options.refusal("chunks", "a positive length for each of the dimensions");
    }
    for (int axis = 0; axis < lengths.length; axis++) {
      lengths[axis] = Math.min(lengths[axis], shape.length(axis));
    }
    if (Shape.of(lengths).elementCount() > MOST_BLOCK_BYTES / cellBytes) {
      throw options.refusal("chunks", "at most 256 MiB for all the columns together");
    }
    return Shape.of(lengths);
  }

  Encoding encoding(Shape chunk) {
    return isChunked() ? filters.withChunk(chunk) : filters;
  }
}
