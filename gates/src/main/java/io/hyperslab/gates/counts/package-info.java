/** Gates on what array files do for a small step and a first write: counts, and never times. */
@NullMarked
package io.hyperslab.gates.counts;

import org.jspecify.annotations.NullMarked;
