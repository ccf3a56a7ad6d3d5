package io.hyperslab.comm;

import io.hyperslab.JobFailedException;
import io.hyperslab.internal.ranks.collective.Arithmetic;
import io.hyperslab.internal.ranks.collective.Combiner;
import io.hyperslab.internal.ranks.message.CallSignature;
import io.hyperslab.internal.ranks.message.Caller;
import io.hyperslab.internal.ranks.message.Endpoint;
import io.hyperslab.internal.ranks.message.Messages;
import io.hyperslab.internal.ranks.message.Operation;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Slab;

/**
 * Sends a few words to this rank itself, in a context of their own, and combines them, as each vote
 * of a file's ranks does. The JVM links and compiles that path while the program sets itself up,
 * and not on the ranks' cores during their first transfer. It waits for no peer.
 */
final class Rehearsal {
  /** Enough for the JIT to notice each method. */
  private static final int ROUNDS = 300;

  private static final int POLLS_PER_ROUND = 8;
  private static final int WORDS = 16;

  private Rehearsal() {}

  static void run(Endpoint endpoint) throws JobFailedException {
    Slab sent = Slab.of(new long[WORDS]);
    Slab received = Slab.of(new long[WORDS]);
    long bytes = sent.sizeBytes();
    Combiner combiner = new Combiner().use(Arithmetic.BIT_OR, Primitive.INT64);
    Messages messages = endpoint.messages();
    int self = endpoint.rank();
    try (Caller caller = endpoint.enterQuietly()) {
      long context = endpoint.newContext();
      for (int round = 0; round < ROUNDS && !endpoint.hasFailed(); round++) {
        Operation receive =
            messages.prepare(received, 0, bytes, self, context, 0, CallSignature.NONE);
        messages.startReceive(receive, true);
        messages.send(
            caller, messages.prepare(sent, 0, bytes, self, context, 0, CallSignature.NONE), true);
        for (int poll = 0; poll < POLLS_PER_ROUND; poll++) {
          endpoint.progress();
        }
        caller.await(receive);
        messages.recycle(receive);
        combiner.combine(sent, 0, received, 0, sent, 0, bytes);
      }
    }
  }
}
