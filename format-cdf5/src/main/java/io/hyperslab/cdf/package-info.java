/** The names of the classic netCDF formats and of their hints. */
@NullMarked
package io.hyperslab.cdf;

import org.jspecify.annotations.NullMarked;
