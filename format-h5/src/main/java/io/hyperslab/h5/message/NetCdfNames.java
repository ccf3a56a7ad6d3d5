package io.hyperslab.h5.message;

import java.util.Set;

/** The names and texts that dimension scales and netCDF-4 keep for their bookkeeping. */
public final class NetCdfNames {
  public static final String CLASS = "CLASS";
  public static final String NAME = "NAME";
  public static final String REFERENCE_LIST = "REFERENCE_LIST";
  public static final String DIMENSION_LIST = "DIMENSION_LIST";
  public static final String DIMENSION_ID = "_Netcdf4Dimid";
  public static final String COORDINATES = "_Netcdf4Coordinates";
  public static final String PROPERTIES = "_NCProperties";
  public static final String CLASSIC_MODEL = "_nc3_strict";

  /** All the attributes above. */
  public static final Set<String> RESERVED =
      Set.of(
          CLASS,
          NAME,
          REFERENCE_LIST,
          DIMENSION_LIST,
          DIMENSION_ID,
          COORDINATES,
          PROPERTIES,
          CLASSIC_MODEL);

  /** The {@link #CLASS} of a scale. */
  public static final String SCALE = "DIMENSION_SCALE";

  /** Starts the {@link #NAME} of a scale that only stands for a dimension. */
  public static final String NO_VARIABLE = "This is a netCDF dimension but not a netCDF variable.";

  /** Starts the stored name of a variable that is named like a dimension, but is not its scale. */
  public static final String NON_COORDINATE = "_nc4_non_coord_";

  /**
   * In plain HDF5, starts the stored name of a bare dimension whose own name something else has.
   */
  public static final String BARE_DIMENSION = "_dimension_";

  /**
   * In another writer's plain file, marks the root once we have named an axis, and each dataset
   * whose scales are ours.
   */
  public static final String OWN_AXES = "_HyperslabAxes";

  private NetCdfNames() {}
}
