/** The algorithms of the collective calls, and the arithmetic of reductions. */
@NullMarked
package io.hyperslab.internal.ranks.collective;

import org.jspecify.annotations.NullMarked;
