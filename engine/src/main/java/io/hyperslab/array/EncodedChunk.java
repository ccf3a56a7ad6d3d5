package io.hyperslab.array;

import io.hyperslab.pack.Shape;
import java.io.Serializable;

/**
 * A chunk that a task has filtered, on its way to the driver. It is immutable and serialisable, and
 * good only for the plan that made it.
 *
 * @see WritePlan#encode
 */
public final class EncodedChunk implements Serializable {
  private static final long serialVersionUID = 1L;

  final String plan;
  final String variable;
  final Shape position;
  final int skippedFilters;
  final byte[] bytes;

  EncodedChunk(String plan, String variable, Shape position, int skippedFilters, byte[] bytes) {
    this.plan = plan;
    this.variable = variable;
    this.position = position;
    this.skippedFilters = skippedFilters;
    this.bytes = bytes;
  }

  /** Returns its size after the filters. */
  public int sizeBytes() {
    return bytes.length;
  }

  @Override
  public String toString() {
    return "chunk " + position + " of '" + variable + "'";
  }
}
