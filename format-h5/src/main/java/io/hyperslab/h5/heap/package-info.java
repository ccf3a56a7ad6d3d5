/** The three kinds of heap that hold names, messages and variable-length data. */
@NullMarked
package io.hyperslab.h5.heap;

import org.jspecify.annotations.NullMarked;
