package io.hyperslab.internal.arrays.format;

import io.hyperslab.pack.Region;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Variable;

/**
 * One checked read or write.
 *
 * @param variable as the catalog returned it; its type has a {@code datatype()}
 * @param region not empty, and inside the variable, except that a write may pass the end of an
 *     unlimited axis; it may be strided
 * @param memory packs to the region's elements in row-major order, each as its type's {@code
 *     datatype()} in native byte order; may be untyped bytes
 */
public record Access(Variable variable, Region region, Slab memory) {}
