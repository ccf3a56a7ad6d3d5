/** Writing one netCDF file from Spark tasks, and reading it back by partition. */
@NullMarked
package io.hyperslab.examples.spark;

import org.jspecify.annotations.NullMarked;
