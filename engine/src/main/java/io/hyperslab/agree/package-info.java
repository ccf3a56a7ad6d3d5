/** Steps that succeed on every rank or fail on every rank. */
@NullMarked
package io.hyperslab.agree;

import org.jspecify.annotations.NullMarked;
