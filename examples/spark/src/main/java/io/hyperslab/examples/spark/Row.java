package io.hyperslab.examples.spark;

import java.io.Serializable;

/** One row of a distributed matrix, and its place. */
@SuppressWarnings("ArrayRecordComponent") // Rows are never compared.
public record Row(long index, float[] values) implements Serializable {}
