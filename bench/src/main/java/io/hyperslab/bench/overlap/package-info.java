/** A stencil whose output blocks, or goes on behind the next step. */
@NullMarked
package io.hyperslab.bench.overlap;

import org.jspecify.annotations.NullMarked;
