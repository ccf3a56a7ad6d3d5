package io.hyperslab.h5.index;

/**
 * Where one chunk is stored.
 *
 * @param sizeBytes its size in the file, after any filters
 * @param skippedFilters bit i is set if filter i was not applied to it
 */
public record Chunk(long address, long sizeBytes, int skippedFilters) {}
