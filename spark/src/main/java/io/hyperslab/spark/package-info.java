/** The data source "hyperslab" for Spark. Its options are its only API; see docs/spark.md. */
@NullMarked
package io.hyperslab.spark;

import org.jspecify.annotations.NullMarked;
