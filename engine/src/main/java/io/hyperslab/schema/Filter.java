package io.hyperslab.schema;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One step that each chunk of an HDF5 or netCDF-4 variable passes through. It may be one that no
 * codec here knows.
 *
 * @param id the number under which the filter is registered with The HDF Group
 * @param name the name stored beside it, which may be empty; numbers under 256 have none
 * @param flags bit 0 says that a writer may skip the filter for a chunk
 * @param parameters the filter's "client data"
 */
public record Filter(int id, String name, int flags, List<Integer> parameters)
    implements Serializable {
  /** zlib compression. Its parameter is the level. */
  public static final int DEFLATE = 1;

  /** Regroups bytes by significance. With no parameter, it takes the variable's element size. */
  public static final int SHUFFLE = 2;

  /** A checksum. */
  public static final int FLETCHER32 = 3;

  /** Rice coding. */
  public static final int SZIP = 4;

  /** Drops the bits that a type does not use. */
  public static final int NBIT = 5;

  /** Stores each element's distance from the chunk's least, in as few bits as it needs. */
  public static final int SCALE_OFFSET = 6;

  /** bzip2 compression. */
  public static final int BZIP2 = 307;

  /** h5py's LZF compression. */
  public static final int LZF = 32000;

  /** Blosc, which shuffles blocks and compresses them with one of several codecs. */
  public static final int BLOSC = 32001;

  /** LZ4 compression. */
  public static final int LZ4 = 32004;

  /** Regroups bits by significance, and may then compress them with LZ4 or Zstandard. */
  public static final int BITSHUFFLE = 32008;

  /** Zstandard compression. Its parameter is the level. */
  public static final int ZSTANDARD = 32015;

  private static final int FIRST_NAMED_ID = 256;
  private static final int LARGEST = 0xffff;

  /** Describes a filter. Its number, its flags and the count of its parameters have 16 bits. */
  public Filter {
    if (id < 0 || id > LARGEST || flags < 0 || flags > LARGEST || parameters.size() > LARGEST) {
      throw new IllegalArgumentException(
          "a filter's number, flags and count of parameters must be 0 to 65535, not %s, %s and %s"
              .formatted(id, flags, parameters.size()));
    }
    name = id < FIRST_NAMED_ID ? "" : name;
    parameters = List.copyOf(parameters);
  }

  /** Returns a filter that a writer may skip, as h5py would add it. */
  public static Filter of(int id, int... parameters) {
    var boxed = new ArrayList<Integer>(parameters.length);
    for (int parameter : parameters) {
      boxed.add(parameter);
    }
    return new Filter(id, "", id == FLETCHER32 ? 0 : 1, boxed);
  }

  /** Returns a short name: the usual one of a filter that is built in, or else the stored one. */
  public String shortName() {
    return switch (id) {
      case DEFLATE -> "deflate";
      case SHUFFLE -> "shuffle";
      case FLETCHER32 -> "fletcher32";
      case SZIP -> "szip";
      case NBIT -> "n-bit";
      case SCALE_OFFSET -> "scale-offset";
      case BZIP2 -> "bzip2";
      case LZF -> "lzf";
      case BLOSC -> "blosc";
      case LZ4 -> "lz4";
      case BITSHUFFLE -> "bitshuffle";
      case ZSTANDARD -> "zstandard";
      default -> name.isEmpty() ? "filter " + id : name;
    };
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Filter that
        && id == that.id
        && flags == that.flags
        && name.equals(that.name)
        && parameters.equals(that.parameters);
  }

  @Override
  public int hashCode() {
    return 31 * id + parameters.hashCode();
  }

  @Override
  public String toString() {
    var text = new StringBuilder(shortName());
    for (int parameter : parameters) {
      text.append(' ').append(parameter);
    }
    return text.toString();
  }
}
