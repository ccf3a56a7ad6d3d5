/**
 * The inside of a window: its locks, the routes to each rank's memory, and the service that answers
 * peers.
 */
@NullMarked
package io.hyperslab.internal.ranks.onesided;

import org.jspecify.annotations.NullMarked;
