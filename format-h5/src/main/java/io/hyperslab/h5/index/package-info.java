/** How regions map onto chunks, and the indexes that say where each chunk is. */
@NullMarked
package io.hyperslab.h5.index;

import org.jspecify.annotations.NullMarked;
