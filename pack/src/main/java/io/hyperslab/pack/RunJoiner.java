package io.hyperslab.pack;

import io.hyperslab.pack.plan.Plan;

/** Joins runs that touch before a visitor sees them. */
final class RunJoiner implements Plan.Visitor {
  private final RunVisitor visitor;
  private long pendingOffsetBytes;
  private long pendingBytes;

  RunJoiner(RunVisitor visitor) {
    this.visitor = visitor;
  }

  @Override
  public void run(long offsetBytes, long lengthBytes) {
    if (offsetBytes != pendingOffsetBytes + pendingBytes) {
      flush();
      pendingOffsetBytes = offsetBytes;
    }
    pendingBytes += lengthBytes;
  }

  void flush() {
    if (pendingBytes > 0) {
      visitor.visit(pendingOffsetBytes, pendingBytes);
      pendingBytes = 0;
    }
  }
}
