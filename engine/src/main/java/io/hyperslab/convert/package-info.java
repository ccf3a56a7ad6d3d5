/** Reading single elements of any primitive, and converting between primitives. */
@NullMarked
package io.hyperslab.convert;

import org.jspecify.annotations.NullMarked;
