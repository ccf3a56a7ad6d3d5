/** Creates and changes HDF5 and netCDF-4 files, from one rank or many. */
@NullMarked
package io.hyperslab.h5.edit;

import org.jspecify.annotations.NullMarked;
