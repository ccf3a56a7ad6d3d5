/** Lets the file layers record their calls in a job's trace. */
@NullMarked
package io.hyperslab.internal.ranks.trace;

import org.jspecify.annotations.NullMarked;
