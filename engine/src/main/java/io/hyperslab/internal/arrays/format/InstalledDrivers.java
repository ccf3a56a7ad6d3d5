package io.hyperslab.internal.arrays.format;

import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.TreeMap;

/** Finds the formats on the class path or module path. */
public final class InstalledDrivers {
  /**
   * In the order of their names, whatever the class path's. Classic netCDF then comes before HDF5,
   * whose search for a signature reads all over the file.
   */
  public static final List<Driver> ALL = load();

  private InstalledDrivers() {}

  private static List<Driver> load() {
    var drivers = new TreeMap<String, Driver>();
    for (Driver driver : ServiceLoader.load(Driver.class, Driver.class.getClassLoader())) {
      drivers.put(driver.getClass().getName(), driver);
    }
    // Unless told otherwise, a tool that merges jars keeps only one of the files that list drivers.
    if (!Driver.class.getModule().isNamed()) {
      addIfPresent("io.hyperslab.cdf.classic.ClassicDriver", drivers);
      addIfPresent("io.hyperslab.h5.driver.H5Driver", drivers);
    }
    return List.copyOf(drivers.values());
  }

  private static void addIfPresent(String name, Map<String, Driver> drivers) {
    if (drivers.containsKey(name)) {
      return;
    }
    try {
      Class<? extends Driver> type = Class.forName(name).asSubclass(Driver.class);
      drivers.put(name, type.getConstructor().newInstance());
    } catch (ClassNotFoundException _) {
      // The first file that needs this format says that it is missing.
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(name + " cannot be constructed", e);
    }
  }
}
