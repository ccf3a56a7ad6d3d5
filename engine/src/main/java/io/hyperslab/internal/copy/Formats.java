package io.hyperslab.internal.copy;

import io.hyperslab.internal.arrays.format.Driver;
import io.hyperslab.internal.arrays.format.InstalledDrivers;
import io.hyperslab.schema.Format;
import java.util.Optional;

/** What a copy must know of the formats, whose modules the engine does not see. */
final class Formats {
  static final String HDF5 = "hdf5";
  static final String NETCDF4 = "netcdf4";

  private Formats() {}

  static boolean isClassic(Format format) {
    return format.id().startsWith("cdf");
  }

  static boolean isPlain(Format format) {
    return format.id().equals(HDF5);
  }

  /** Returns plain HDF5, which is installed wherever a file has chunks. */
  static Format plain() {
    return InstalledDrivers.ALL.stream()
        .flatMap(driver -> driver.formats().stream())
        .filter(Formats::isPlain)
        .findFirst()
        .orElseThrow();
  }

  static Optional<Driver> driverOf(Format format) {
    return InstalledDrivers.ALL.stream()
        .filter(driver -> driver.formats().contains(format))
        .findFirst();
  }
}
