/** Arrays as a table with a row for each cell. */
@NullMarked
package io.hyperslab.spark.read;

import org.jspecify.annotations.NullMarked;
