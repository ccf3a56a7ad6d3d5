/** Benchmarks and gates of the datatype kernels. */
@NullMarked
package io.hyperslab.gates.pack;

import org.jspecify.annotations.NullMarked;
