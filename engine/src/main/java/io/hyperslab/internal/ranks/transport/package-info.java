/**
 * What the engine needs from whatever joins ranks together: ordered frames, a map of hosts, a place
 * for shared memory, and news of failure. Matching, fragmenting, collectives, windows, waiting and
 * deadlock detection are all built above it.
 */
@NullMarked
package io.hyperslab.internal.ranks.transport;

import org.jspecify.annotations.NullMarked;
