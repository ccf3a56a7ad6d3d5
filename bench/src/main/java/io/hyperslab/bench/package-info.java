/** What every benchmark shares: its settings, its timing, its report and its ranks. */
@NullMarked
package io.hyperslab.bench;

import org.jspecify.annotations.NullMarked;
