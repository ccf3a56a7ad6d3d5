/** Reading and writing netCDF and HDF5 files, from one rank or many. */
@NullMarked
package io.hyperslab.array;

import org.jspecify.annotations.NullMarked;
