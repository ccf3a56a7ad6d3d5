/** A climate model's history file: hundreds of small variables, scattered over the ranks. */
@NullMarked
package io.hyperslab.bench.history;

import org.jspecify.annotations.NullMarked;
