/**
 * The inside of a window: its locks, the routes to each rank's memory, and the service that answers
 * peers.
 */
@NullMarked
package io.hyperslab.onesided;

import org.jspecify.annotations.NullMarked;
