/** Options, and files on any of Hadoop's file systems. */
@NullMarked
package io.hyperslab.spark.files;

import org.jspecify.annotations.NullMarked;
