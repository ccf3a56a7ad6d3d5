/** The arithmetic of chunks, and their buffers. */
@NullMarked
package io.hyperslab.internal.arrays.chunk;

import org.jspecify.annotations.NullMarked;
