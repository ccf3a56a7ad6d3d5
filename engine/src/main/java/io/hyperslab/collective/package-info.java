/** The algorithms of the collective calls, and the arithmetic of reductions. */
@NullMarked
package io.hyperslab.collective;

import org.jspecify.annotations.NullMarked;
