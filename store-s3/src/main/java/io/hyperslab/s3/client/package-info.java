/** The requests to S3, and the clients that the usual settings give. */
@NullMarked
package io.hyperslab.s3.client;

import org.jspecify.annotations.NullMarked;
