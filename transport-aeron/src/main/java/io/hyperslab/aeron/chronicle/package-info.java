/**
 * All use of Chronicle Bytes. Loading it takes some tenths of a second, so only a traced or a
 * failed job does.
 */
@NullMarked
package io.hyperslab.aeron.chronicle;

import org.jspecify.annotations.NullMarked;
