package io.hyperslab.h5.filter;

import java.util.List;

/**
 * One step of a {@link Pipeline}.
 *
 * @param name the name stored in the file, often empty
 * @param flags bit 0 says that a writer may skip the filter
 * @param parameters the filter's "client data"
 */
public record Filter(int id, String name, int flags, List<Integer> parameters) {
  public static final int DEFLATE = 1;
  public static final int SHUFFLE = 2;
  public static final int FLETCHER32 = 3;
  public static final int SZIP = 4;
  public static final int NBIT = 5;
  public static final int SCALE_OFFSET = 6;
  public static final int LZF = 32000;
  public static final int LZ4 = 32004;
  public static final int ZSTANDARD = 32015;

  private static final int OPTIONAL = 1;

  /** Copies the parameters. */
  public Filter {
    parameters = List.copyOf(parameters);
  }

  /** Returns zlib compression at a level from 0 to 9. */
  public static Filter deflate(int level) {
    return new Filter(DEFLATE, "", OPTIONAL, List.of(level));
  }

  /** Returns the regrouping of elements' bytes by significance. */
  public static Filter shuffle(int elementBytes) {
    return new Filter(SHUFFLE, "", OPTIONAL, List.of(elementBytes));
  }

  /** Returns the checksum. */
  public static Filter fletcher32() {
    return new Filter(FLETCHER32, "", 0, List.of());
  }

  /** Returns the filter's number and name, for messages. */
  public String label() {
    String known =
        switch (id) {
          case DEFLATE -> "deflate";
          case SHUFFLE -> "shuffle";
          case FLETCHER32 -> "Fletcher32";
          case SZIP -> "szip";
          case NBIT -> "n-bit";
          case SCALE_OFFSET -> "scale-offset";
          default -> name;
        };
    return "filter " + id + (known.isEmpty() ? "" : " (" + known + ")");
  }
}
