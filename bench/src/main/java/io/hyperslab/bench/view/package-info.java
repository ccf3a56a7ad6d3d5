/** The workload of interleaved blocks in one raw file. */
@NullMarked
package io.hyperslab.bench.view;

import org.jspecify.annotations.NullMarked;
