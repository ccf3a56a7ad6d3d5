package io.hyperslab.internal.ranks.message;

/** The kinds of call that every rank of a communicator must make together. */
public enum Collective {
  BARRIER(1, "barrier"),
  BROADCAST(2, "broadcast"),
  REDUCE(3, "reduce"),
  ALL_REDUCE(4, "allReduce"),
  SCAN(5, "scan"),
  EXCLUSIVE_SCAN(6, "exclusiveScan"),
  GATHER(7, "gather"),
  SCATTER(8, "scatter"),
  ALL_GATHER(9, "allGather"),
  ALL_TO_ALL(10, "allToAll"),
  REDUCE_SCATTER(11, "reduceScatter"),
  DUPLICATE(12, "duplicate"),
  SPLIT(13, "split"),
  GRID(14, "CartesianGrid.of"),
  WINDOW_OPEN(15, "Window.create"),
  FENCE(16, "fence"),
  WINDOW_CLOSE(17, "Window.close"),
  LEAVE(18, "Job.close"),
  SUBGRID(19, "CartesianGrid.subgrid"),
  STOP(29, "Job.stopRequested");

  final int code;
  final String call;

  Collective(int code, String call) {
    this.code = code;
    this.call = call;
  }

  /** The call's name in messages and traces. */
  public String call() {
    return call;
  }
}
