/** Reading single elements of any primitive, and converting between primitives. */
@NullMarked
package io.hyperslab.internal.arrays.convert;

import org.jspecify.annotations.NullMarked;
