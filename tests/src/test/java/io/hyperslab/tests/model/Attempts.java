package io.hyperslab.tests.model;

import io.hyperslab.comm.Communicator;
import io.hyperslab.comm.Operator;
import io.hyperslab.tests.support.disk.SimulatedDisk;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Makes one rank's calls, and allows them to fail only for a reason. */
final class Attempts {
  /** Some calls that every rank makes. */
  interface Calls {
    void run() throws IOException;
  }

  /**
   * Makes the storage call of some number fail. If {@code lasting}, the disk then stays full until
   * the program's call has ended. The ranks share it.
   */
  static final class Fault implements SimulatedDisk.Hook {
    private final long number;
    private final boolean lasting;
    private long calls;
    private boolean struck;

    Fault(long number, boolean lasting) {
      this.number = number;
      this.lasting = lasting;
    }

    @Override
    public synchronized void before(SimulatedDisk.Call call) throws IOException {
      if (calls++ == number || (struck && lasting && call.kind() == SimulatedDisk.Kind.WRITE)) {
        struck = true;
        throw new IOException("the disk refuses " + call);
      }
    }

    synchronized boolean hasCome() {
      return calls > number;
    }
  }

  final List<String> log = new ArrayList<>();
  private final Communicator world;
  private final Fault fault;

  Attempts(Communicator world, Fault fault) {
    this.world = world;
    this.fault = fault;
  }

  /** Returns whether the calls worked on every rank. Collective. */
  boolean succeed(String what, Calls calls) throws IOException {
    log.add(what);
    IOException failure = null;
    try {
      calls.run();
    } catch (IOException e) {
      log.add("  " + e.getMessage());
      failure = e;
    }
    boolean failed = world.allReduce(failure == null ? 0 : 1, Operator.MAX) == 1;
    boolean struck;
    synchronized (fault) {
      struck = fault.struck;
    }
    if (failure != null && !struck && !(fault.hasCome() && isAftermath(failure))) {
      throw failure;
    }
    world.barrier();
    synchronized (fault) {
      fault.struck = false;
    }
    world.barrier();
    return !failed;
  }

  /** These are the documented consequences of an earlier failure. */
  private static boolean isAftermath(IOException failure) {
    return String.valueOf(failure.getMessage())
        .matches("(?s).*(make a collective call|an earlier commit|closed without committing).*");
  }
}
