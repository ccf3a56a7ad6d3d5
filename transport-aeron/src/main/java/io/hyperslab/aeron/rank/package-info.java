/** One rank's transport over Aeron publications and images. */
@NullMarked
package io.hyperslab.aeron.rank;

import org.jspecify.annotations.NullMarked;
