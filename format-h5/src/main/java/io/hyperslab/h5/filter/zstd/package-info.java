/**
 * Zstandard (RFC 8878), for JVMs without native access. The Java codec of the library that serves
 * the others prints warnings about {@code Unsafe}, and refuses windows over 8 MiB. Damage is an
 * {@link java.io.IOException}, or the runtime exception of an index out of bounds.
 */
@NullMarked
package io.hyperslab.h5.filter.zstd;

import org.jspecify.annotations.NullMarked;
