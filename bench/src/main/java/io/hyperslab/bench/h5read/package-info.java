/** The benchmark of reading HDF5 files that h5py wrote. */
@NullMarked
package io.hyperslab.bench.h5read;

import org.jspecify.annotations.NullMarked;
