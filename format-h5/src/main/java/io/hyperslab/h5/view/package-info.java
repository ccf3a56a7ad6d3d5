/** An HDF5 file as a catalog of variables: as it is, or under the netCDF-4 conventions. */
@NullMarked
package io.hyperslab.h5.view;

import org.jspecify.annotations.NullMarked;
