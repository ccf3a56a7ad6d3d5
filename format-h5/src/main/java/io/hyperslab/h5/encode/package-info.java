/** Writes HDF5's structures, so that the file is valid after every write. */
@NullMarked
package io.hyperslab.h5.encode;

import org.jspecify.annotations.NullMarked;
