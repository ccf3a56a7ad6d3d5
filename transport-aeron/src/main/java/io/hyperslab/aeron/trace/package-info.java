/** The log of each rank's calls, and the reports made from it. */
@NullMarked
package io.hyperslab.aeron.trace;

import org.jspecify.annotations.NullMarked;
