/** S3 through a client of your own. An {@code s3://} address needs none of this. */
@NullMarked
package io.hyperslab.s3;

import org.jspecify.annotations.NullMarked;
