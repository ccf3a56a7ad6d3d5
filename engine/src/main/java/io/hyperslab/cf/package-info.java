/** Variables in the terms of the CF conventions: dates, coordinates, and selection by both. */
@NullMarked
package io.hyperslab.cf;

import org.jspecify.annotations.NullMarked;
