/** Reads regions of datasets, whatever their layout. */
@NullMarked
package io.hyperslab.h5.data;

import org.jspecify.annotations.NullMarked;
