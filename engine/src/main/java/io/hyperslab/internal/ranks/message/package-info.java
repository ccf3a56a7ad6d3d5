/**
 * Messages over a transport: packets, matching, large transfers, waiting, and the detection of
 * deadlock.
 */
@NullMarked
package io.hyperslab.internal.ranks.message;

import org.jspecify.annotations.NullMarked;
