/**
 * Memory that one rank can reach in another: shared mappings, loans between threads, and
 * single-copy reads of another process.
 */
@NullMarked
package io.hyperslab.internal.ranks.memory;

import org.jspecify.annotations.NullMarked;
