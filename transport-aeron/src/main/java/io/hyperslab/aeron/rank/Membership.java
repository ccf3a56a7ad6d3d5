package io.hyperslab.aeron.rank;

import io.hyperslab.aeron.cluster.Heartbeats;
import io.hyperslab.aeron.host.Board;
import io.hyperslab.aeron.host.HostDriver;
import org.jspecify.annotations.Nullable;

/**
 * What a rank holds once it has joined.
 *
 * @param board the host's, on which this rank's slot is its place among the host's ranks
 * @param driver present if this rank embeds its host's driver
 * @param heartbeats present if it also speaks for its host to others
 */
record Membership(
    Routes routes,
    Board board,
    Client client,
    @Nullable HostDriver driver,
    @Nullable Heartbeats heartbeats) {}
