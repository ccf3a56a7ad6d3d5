package io.hyperslab.internal.ranks.onesided;

import static io.hyperslab.pack.Primitive.INT32;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hyperslab.JobFailedException;
import io.hyperslab.comm.Operator;
import io.hyperslab.comm.Ranks;
import io.hyperslab.internal.ranks.message.CallSignature;
import io.hyperslab.internal.ranks.message.Caller;
import io.hyperslab.internal.ranks.message.Endpoint;
import io.hyperslab.internal.ranks.message.Messages;
import io.hyperslab.internal.ranks.message.RankGroup;
import io.hyperslab.pack.Datatype;
import io.hyperslab.pack.Slab;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A request that skipped the origin's checks fails the job, and changes no byte. */
@Timeout(60)
class WindowServiceTest {
  private static final long CONTEXT = 1L << 40;
  private static final int DATA = -1;
  private static final TargetLayout TWO = new TargetLayout(0, INT32, 2);
  private static final long SUM = Update.of(Operator.SUM, TWO, false).code();

  private final int[] around = new int[12];

  private record Sent(int request, long tag, Slab body) {}

  private record Case(String complaint, List<Sent> sent) {}

  static Stream<Case> malformed() {
    Slab good = WindowRequest.body(SUM, TWO);
    Datatype wide = Datatype.vector(2, 1, 4, INT32);
    return Stream.of(
        bad("IndexOutOfBounds", put(new TargetLayout(9, INT32, 2)), data(8)),
        bad("IndexOutOfBounds", put(new TargetLayout(-1, INT32, 2)), data(8)),
        bad("IndexOutOfBounds", put(new TargetLayout(0, wide, 1)), data(8)),
        bad(
            "IndexOutOfBounds",
            sent(WindowRequest.GET, WindowRequest.body(0, new TargetLayout(0, INT32, 5)))),
        bad(
            "IndexOutOfBounds",
            sent(WindowRequest.UPDATE, WindowRequest.body(SUM, new TargetLayout(0, wide, 1)))),
        bad("IllegalArgument", put(new TargetLayout(0, INT32, -1))),
        bad("IllegalArgument", put(new TargetLayout(0, INT32, Long.MAX_VALUE))),
        bad("sent 20 bytes", put(TWO), data(20)),
        bad("sent 4 bytes", put(TWO), data(4)),
        bad("IndexOutOfBounds", sent(WindowRequest.PUT, good.slice(0, 20))),
        bad(
            "not an encoded datatype",
            sent(WindowRequest.PUT, good.slice(0, good.sizeBytes() - 1))),
        bad("IndexOutOfBounds", sent(WindowRequest.UPDATE, WindowRequest.body(1L << 32, TWO))),
        bad("twice", sent(WindowRequest.UPDATE, good), sent(WindowRequest.UPDATE, good)),
        bad("wrong size", sent(WindowRequest.UPDATE, good), sent(WindowRequest.OPERANDS, ones(12))),
        bad("no update", sent(WindowRequest.OPERANDS, ones(8))),
        bad("IndexOutOfBounds", store(new TargetLayout(9, INT32, 2), 8)),
        bad("more than is left", store(TWO, 12)),
        bad("more than is left", store(TWO, 0), sent(WindowRequest.PIECE, ones(9))),
        bad("twice", store(TWO, 0), store(TWO, 0)),
        bad("no store", sent(WindowRequest.PIECE, ones(8))),
        bad("IndexOutOfBounds", sent(WindowRequest.STORE, WindowRequest.body(-1, TWO))),
        bad("IndexOutOfBounds", sent(WindowRequest.STORE, WindowRequest.body(1000, TWO))),
        bad("does not hold", sent(WindowRequest.UNLOCK, WindowRequest.EMPTY)),
        bad(
            "twice",
            sent(WindowRequest.LOCK_SHARED, ones(0)),
            sent(WindowRequest.LOCK_SHARED, ones(0))),
        bad("tag", new Sent(WindowRequest.FLUSH, -1, WindowRequest.EMPTY)),
        bad("unknown", sent(99, WindowRequest.EMPTY)));
  }

  @ParameterizedTest
  @MethodSource("malformed")
  void refuses(Case each) {
    assertThatThrownBy(() -> deliver(each.sent()))
        .isInstanceOf(JobFailedException.class)
        .hasMessageContaining(each.complaint());
    assertThat(around).containsOnly(0);
  }

  @Test
  void servesAWellFormedPut() throws Exception {
    deliver(List.of(put(new TargetLayout(8, INT32, 2)), data(8)));
    assertThat(around).containsExactly(0, 0, 0, 0, 0, 0, 0x01010101, 0x01010101, 0, 0, 0, 0);
  }

  @Test
  void servesAStoreCutInsideAnElement() throws Exception {
    deliver(List.of(store(new TargetLayout(8, INT32, 2), 3), sent(WindowRequest.PIECE, ones(5))));
    assertThat(around).containsExactly(0, 0, 0, 0, 0, 0, 0x01010101, 0x01010101, 0, 0, 0, 0);
  }

  private void deliver(List<Sent> packets) throws Exception {
    Ranks.threads(2)
        .run(world -> {
          RankGroup group = RankGroup.of(world).withContext(CONTEXT);
          Endpoint endpoint = group.endpoint();
          try (Caller caller = endpoint.enter(group, "test", 0, 0)) {
            MemorySegment memory = MemorySegment.ofArray(around).asSlice(16, 16);
            Control control = new Control(Arena.ofAuto().allocate(Control.BYTES, 8));
            endpoint.startService(
                CONTEXT, new WindowService(group, memory, control, new Updater(endpoint)));
            world.barrier();
            for (Sent sent : world.rank() == 0 ? packets : List.<Sent>of()) {
              send(caller, endpoint.messages(), sent);
            }
            world.barrier();
          }
        });
  }

  private static void send(Caller caller, Messages messages, Sent sent) throws JobFailedException {
    Slab body = sent.body();
    if (sent.request() == DATA) {
      messages.send(
          caller,
          messages.prepare(body, 0, body.sizeBytes(), 1, CONTEXT, 1, CallSignature.EXACT),
          false);
    } else {
      messages.request(caller, 1, CONTEXT, sent.request(), sent.tag(), body);
    }
  }

  private static Case bad(String complaint, Sent... sent) {
    return new Case(complaint, List.of(sent));
  }

  private static Sent sent(int request, Slab body) {
    return new Sent(request, 1, body);
  }

  private static Sent put(TargetLayout placement) {
    return sent(WindowRequest.PUT, WindowRequest.body(0, placement));
  }

  private static Sent store(TargetLayout placement, int firstBytes) {
    return sent(WindowRequest.STORE, WindowRequest.body(firstBytes, placement, ones(firstBytes)));
  }

  private static Sent data(int bytes) {
    return sent(DATA, ones(bytes));
  }

  private static Slab ones(int bytes) {
    return Slab.of(MemorySegment.ofArray(new byte[bytes]).fill((byte) 1));
  }
}
