package io.hyperslab.array;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.hyperslab.CorruptFileException;
import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.internal.arrays.format.Driver;
import io.hyperslab.internal.arrays.format.InstalledDrivers;
import io.hyperslab.internal.arrays.format.OpenFile;
import io.hyperslab.internal.ranks.vote.Agreement;
import io.hyperslab.schema.Format;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/** The formats on the class path or module path. */
final class Drivers {
  private static final int SIGNATURE_BYTES = 8;
  private static final long HDF5_SIGNATURE = 0x894844460d0a1a0aL;
  private static final List<Driver> ALL = InstalledDrivers.ALL;

  private Drivers() {}

  static Driver writing(Format format) throws UnsupportedFeatureException {
    for (Driver driver : ALL) {
      if (driver.formats().contains(format)) {
        return driver;
      }
    }
    throw missing(format.id(), "a file is to be written as " + format.id());
  }

  private static void requireInstalled(String id, String need, List<String> known)
      throws UnsupportedFeatureException {
    if (!known.contains(id)) {
      throw missing(id, need);
    }
  }

  private static UnsupportedFeatureException missing(String id, String need) {
    return new UnsupportedFeatureException(
        ("%s, which needs the module io.hyperslab:hyperslab-format-%s. Add it to the dependencies; or if"
                + " it is in a merged jar, merge the files in META-INF/services too, as the Shade"
                + " plugin's ServicesResourceTransformer does")
            .formatted(need, id.startsWith("cdf") ? "cdf5" : "h5"));
  }

  static boolean readHint(String key) {
    for (Driver driver : ALL) {
      if (driver.hintKeys().contains(key)) {
        return true;
      }
    }
    return false;
  }

  /** Finds the driver from the file's signature. Collective. */
  static Driver recognising(DiskFile file) throws IOException {
    return ALL.get(Agreement.fromRoot(file.ranks(), "open", () -> new byte[] {identify(file)})[0]);
  }

  private static byte identify(OpenFile file) throws IOException {
    var known = new ArrayList<String>();
    for (Driver driver : ALL) {
      if (driver.recognises(file)) {
        return (byte) ALL.indexOf(driver);
      }
      for (Format format : driver.formats()) {
        known.add(format.id());
      }
    }
    byte[] start = new byte[(int) Math.min(SIGNATURE_BYTES, file.source().sizeBytes())];
    if (start.length == 0) {
      throw new CorruptFileException(file.path(), 0, "the file is empty");
    }
    file.source().readBytes(0, ByteBuffer.wrap(start));
    if (start.length > 3 && new String(start, ISO_8859_1).matches("(?s)CDF[\\x01\\x02\\x05].*")) {
      requireInstalled("cdf5", file.path() + " is a netCDF classic file", known);
    }
    ByteBuffer word = ByteBuffer.allocate(SIGNATURE_BYTES);
    // HDF5's signature may follow a user block of 512 bytes, or of twice as many any number of
    // times.
    for (long at = 0;
        at <= file.source().sizeBytes() - SIGNATURE_BYTES;
        at = Math.max(512, 2 * at)) {
      file.source().readBytes(at, word.clear());
      if (word.getLong(0) == HDF5_SIGNATURE) {
        requireInstalled("hdf5", file.path() + " is an HDF5 or netCDF-4 file", known);
      }
    }
    throw new CorruptFileException(
        file.path(),
        0,
        "it starts with %s, which is the signature of none of the installed formats %s"
            .formatted(HexFormat.ofDelimiter(" ").formatHex(start), known));
  }
}
