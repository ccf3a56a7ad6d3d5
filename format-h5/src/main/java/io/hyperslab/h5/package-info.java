/** The HDF5 and netCDF-4 formats, to pass to {@code ArrayFile.create}. */
@NullMarked
package io.hyperslab.h5;

import org.jspecify.annotations.NullMarked;
