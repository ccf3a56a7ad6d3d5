/** Object headers, and one record for each kind of message in them. */
@NullMarked
package io.hyperslab.h5.message;

import org.jspecify.annotations.NullMarked;
