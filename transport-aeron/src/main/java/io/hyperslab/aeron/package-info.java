/** Ranks as processes: starting them on one machine, and reading their traces. */
@NullMarked
package io.hyperslab.aeron;

import org.jspecify.annotations.NullMarked;
