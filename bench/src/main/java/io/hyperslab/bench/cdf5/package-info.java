/** A CDF-5 checkpoint with non-blocking writes. */
@NullMarked
package io.hyperslab.bench.cdf5;

import org.jspecify.annotations.NullMarked;
