/** Runs the JMH benchmarks that carry a limit, and fails if one is broken. */
@NullMarked
package io.hyperslab.gates;

import org.jspecify.annotations.NullMarked;
