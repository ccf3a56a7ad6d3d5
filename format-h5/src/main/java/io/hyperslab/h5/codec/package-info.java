/** The interface through which more HDF5 filters can be read. */
@NullMarked
package io.hyperslab.h5.codec;

import org.jspecify.annotations.NullMarked;
