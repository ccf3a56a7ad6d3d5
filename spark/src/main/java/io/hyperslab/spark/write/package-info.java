/** A table as the arrays of one file. */
@NullMarked
package io.hyperslab.spark.write;

import org.jspecify.annotations.NullMarked;
