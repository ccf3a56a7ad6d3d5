/** Time steps of particles and 3-D fields, in the layout of H5Part and H5Block. */
@NullMarked
package io.hyperslab.h5.part;

import org.jspecify.annotations.NullMarked;
