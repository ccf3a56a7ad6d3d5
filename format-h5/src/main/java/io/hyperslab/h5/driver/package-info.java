/** Connects the HDF5 formats to the engine. */
@NullMarked
package io.hyperslab.h5.driver;

import org.jspecify.annotations.NullMarked;
