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
  NEIGHBOURS(20, "CartesianGrid.exchange"),
  STOP(29, "Job.stopRequested"),
  START_BARRIER(65, "startBarrier"),
  START_BROADCAST(66, "startBroadcast"),
  START_REDUCE(67, "startReduce"),
  START_ALL_REDUCE(68, "startAllReduce"),
  START_ALL_GATHER(73, "startAllGather"),
  START_ALL_TO_ALL(74, "startAllToAll"),
  START_NEIGHBOURS(84, "CartesianGrid.startExchange");

  /** The bit that is set in the code of a call which returns before it is complete. */
  static final int STARTED = 64;

  final int code;
  final String call;

  Collective(int code, String call) {
    this.code = code;
    this.call = call;
  }

  /** Whether the call returns at once, and goes on as a {@link StartedCall}. */
  public boolean isStarted() {
    return (code & STARTED) != 0;
  }

  /** The call's name in messages and traces. */
  public String call() {
    return call;
  }
}
