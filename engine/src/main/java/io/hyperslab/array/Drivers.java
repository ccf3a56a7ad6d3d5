package io.hyperslab.array;

import io.hyperslab.CorruptFileException;
import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.internal.arrays.format.Driver;
import io.hyperslab.internal.arrays.format.OpenFile;
import io.hyperslab.internal.ranks.vote.Agreement;
import io.hyperslab.schema.Format;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.ServiceLoader;

/** The formats on the class path or module path. */
final class Drivers {
  private static final int SIGNATURE_BYTES = 8;
  private static final List<Driver> ALL = load();

  private Drivers() {}

  private static List<Driver> load() {
    var drivers = new ArrayList<Driver>();
    for (Driver driver : ServiceLoader.load(Driver.class, Driver.class.getClassLoader())) {
      drivers.add(driver);
    }
    return List.copyOf(drivers);
  }

  static Driver writing(Format format) throws UnsupportedFeatureException {
    for (Driver driver : ALL) {
      if (driver.formats().contains(format)) {
        return driver;
      }
    }
    throw new UnsupportedFeatureException(
        "no module provides the format " + format.id() + "; a merged jar must keep every service");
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
    throw new CorruptFileException(
        file.path(),
        0,
        "it starts with %s, which is the signature of none of the installed formats %s"
            .formatted(HexFormat.ofDelimiter(" ").formatHex(start), known));
  }
}
