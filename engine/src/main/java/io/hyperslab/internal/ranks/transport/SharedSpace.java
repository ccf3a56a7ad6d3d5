package io.hyperslab.internal.ranks.transport;

import java.nio.file.Path;

/**
 * Where the ranks of one host keep memory that they share. The engine creates, fills, maps and
 * deletes files named {@code memory-*} there; the transport removes what a killed rank leaves.
 *
 * @param directory private to the job, the same for every rank of the host, best held in memory
 * @param budgetBytes the most that this rank may keep there at once: its share of the free space
 *     that the transport's own buffers will never need. Past it the engine uses private memory.
 */
public record SharedSpace(Path directory, long budgetBytes) {}
