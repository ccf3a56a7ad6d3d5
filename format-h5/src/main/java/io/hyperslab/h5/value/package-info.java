/** Stored elements, turned into the types and values that callers see. */
@NullMarked
package io.hyperslab.h5.value;

import org.jspecify.annotations.NullMarked;
