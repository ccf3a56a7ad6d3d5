/** A logger that commits each small record of compressed variables. */
@NullMarked
package io.hyperslab.bench.logger;

import org.jspecify.annotations.NullMarked;
