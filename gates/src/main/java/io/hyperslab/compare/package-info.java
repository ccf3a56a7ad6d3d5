/** Runs each benchmark beside its native peers, and reports the ratios as a table and a chart. */
@NullMarked
package io.hyperslab.compare;

import org.jspecify.annotations.NullMarked;
