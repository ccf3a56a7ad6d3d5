/** Steps that succeed on every rank or fail on every rank. */
@NullMarked
package io.hyperslab.internal.ranks.vote;

import org.jspecify.annotations.NullMarked;
