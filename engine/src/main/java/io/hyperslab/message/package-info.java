/**
 * Messages over a transport: packets, matching, large transfers, waiting, and the detection of
 * deadlock.
 */
@NullMarked
package io.hyperslab.message;

import org.jspecify.annotations.NullMarked;
