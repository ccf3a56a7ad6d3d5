/** A field over time steps, in the layout of H5Block. */
@NullMarked
package io.hyperslab.bench.h5block;

import org.jspecify.annotations.NullMarked;
