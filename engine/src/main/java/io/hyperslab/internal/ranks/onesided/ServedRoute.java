package io.hyperslab.internal.ranks.onesided;

import io.hyperslab.JobFailedException;
import io.hyperslab.internal.ranks.message.CallSignature;
import io.hyperslab.internal.ranks.message.Caller;
import io.hyperslab.internal.ranks.message.Endpoint;
import io.hyperslab.internal.ranks.message.Messages;
import io.hyperslab.internal.ranks.message.Operation;
import io.hyperslab.internal.ranks.message.RankGroup;
import io.hyperslab.pack.Slab;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * Requests to one rank's {@link WindowService}. A put of moderate size goes out at once, frame by
 * frame, since the window always has room for it. Other data travels as ordinary messages, so it is
 * copied once where the platform allows. Only the owner ever stores to its memory.
 */
final class ServedRoute implements Route {
  /** The most data that travels in one packet with its description. */
  private static final int SMALL_BYTES = 1024;

  /** Beyond this a message's round trip costs little, and may save a copy. */
  private static final int STREAMED_BYTES = 512 * 1024;

  private final Messages messages;
  private final long context;
  private final int peer;
  private int lastTag;

  /** The started puts and gets that may not be done, oldest first. Their requests own them. */
  private final ArrayDeque<Operation> started = new ArrayDeque<>(1);

  /** Counts of the requests that get no answer: all, up to the last that stored, and known done. */
  private long sent;

  private long sentWithStores;
  private long confirmed;

  /** An answer on its way, which proves that the requests before it are done. */
  record Answer(ServedRoute route, Operation receive, long confirms) {}

  ServedRoute(RankGroup group, int rank) {
    this.messages = group.endpoint().messages();
    this.context = group.context();
    this.peer = group.jobRank(rank);
  }

  @Override
  public void put(Caller caller, Slab source, TargetLayout placement) throws JobFailedException {
    int tag = nextTag();
    if (source.sizeBytes() > STREAMED_BYTES) {
      messages.request(
          caller, peer, context, WindowRequest.PUT, tag, WindowRequest.body(0, placement));
      long confirms = ++sent;
      // The target reports such a message done once it is stored, which spares a flush.
      await(
          caller,
          new Answer(this, messages.startSynchronousSend(prepare(source, tag), true), confirms));
    } else {
      store(caller, tag, source, placement);
      sentWithStores = ++sent;
    }
  }

  private void store(Caller caller, int tag, Slab source, TargetLayout placement)
      throws JobFailedException {
    boolean small = source.sizeBytes() <= SMALL_BYTES;
    Slab first = small ? source : WindowRequest.EMPTY;
    messages.request(
        caller,
        peer,
        context,
        WindowRequest.STORE,
        tag,
        WindowRequest.body(first.sizeBytes(), placement, first));
    if (!small) {
      messages.stream(caller, peer, context, WindowRequest.PIECE, tag, source);
    }
  }

  @Override
  public void get(Caller caller, Slab target, TargetLayout placement) throws JobFailedException {
    await(
        caller,
        ask(caller, WindowRequest.GET, nextTag(), WindowRequest.body(0, placement), target));
  }

  @Override
  public Operation startPut(Caller caller, Slab source, TargetLayout placement)
      throws JobFailedException {
    int tag = nextTag();
    messages.request(
        caller, peer, context, WindowRequest.PUT, tag, WindowRequest.body(0, placement));
    sentWithStores = ++sent;
    return track(messages.startSend(prepare(source, tag), false));
  }

  @Override
  public Operation startGet(Caller caller, Slab target, TargetLayout placement)
      throws JobFailedException {
    int tag = nextTag();
    Operation receive =
        track(messages.startReceive(prepare(target, WindowRequest.answerTag(tag)), false));
    messages.request(
        caller, peer, context, WindowRequest.GET, tag, WindowRequest.body(0, placement));
    return receive;
  }

  @Override
  public void update(
      Caller caller, Update update, Slab operands, @Nullable Slab result, TargetLayout placement)
      throws JobFailedException {
    int tag = nextTag();
    Slab description = WindowRequest.body(update.code(), placement);
    messages.request(caller, peer, context, WindowRequest.UPDATE, tag, description);
    long sizeBytes = placement.sizeBytes();
    for (long done = 0; done < sizeBytes; done += Updater.PIECE_BYTES) {
      long bytes = Math.min(Updater.PIECE_BYTES, sizeBytes - done);
      Slab piece = operands.slice(update.operandBytes(done), update.operandBytes(bytes));
      if (result == null) {
        messages.request(caller, peer, context, WindowRequest.OPERANDS, tag, piece);
        sentWithStores = ++sent;
      } else {
        await(caller, ask(caller, WindowRequest.OPERANDS, tag, piece, result.slice(done, bytes)));
      }
    }
  }

  void lock(Caller caller, LockMode mode) throws JobFailedException {
    int request =
        mode == LockMode.EXCLUSIVE ? WindowRequest.LOCK_EXCLUSIVE : WindowRequest.LOCK_SHARED;
    Answer grant = ask(caller, request, nextTag(), WindowRequest.EMPTY, WindowRequest.EMPTY);
    // The holder, who could be any rank, ends this wait; the target only passes the news on.
    caller.expect(Endpoint.ANY, Endpoint.ANY);
    while (!grant.receive().isDone()) {
      caller.pause();
    }
    await(caller, grant);
  }

  /** Sends a request that has no body and gets no answer. */
  void tell(Caller caller, int request) throws JobFailedException {
    messages.request(caller, peer, context, request, 0, WindowRequest.EMPTY);
    sent++;
  }

  /** Sends an empty message that the peer's own call takes, not its service. */
  void signal(Caller caller, int tag) throws JobFailedException {
    messages.signal(caller, prepare(WindowRequest.EMPTY, tag));
  }

  /** Starts to receive the peer's next {@link #signal} with that tag. */
  Operation listen(int tag) {
    return messages.startReceive(prepare(WindowRequest.EMPTY, tag), false);
  }

  /** Waits until the started puts have left and the started gets have arrived. */
  void finishStarted(Caller caller) throws JobFailedException {
    for (Operation oldest; (oldest = started.peek()) != null; started.remove(oldest)) {
      if (!oldest.isDone() && !oldest.isAccessible()) {
        throw new WrongThreadException(
            "a started put or get has a buffer that is confined to another thread");
      }
      caller.await(oldest);
    }
  }

  /** Whether the target may not have done all its stores, or else all that it was told. */
  boolean isBehind(boolean storesOnly) {
    return confirmed < (storesOnly ? sentWithStores : sent);
  }

  Answer startFlush(Caller caller) throws JobFailedException {
    return ask(caller, WindowRequest.FLUSH, nextTag(), WindowRequest.EMPTY, WindowRequest.EMPTY);
  }

  void await(Caller caller, Answer answer) throws JobFailedException {
    caller.await(answer.receive());
    messages.recycle(answer.receive());
    confirmed = Math.max(confirmed, answer.confirms());
  }

  private Answer ask(Caller caller, int request, int tag, Slab body, Slab target)
      throws JobFailedException {
    Operation receive = prepare(target, WindowRequest.answerTag(tag));
    Answer answer = new Answer(this, messages.startReceive(receive, true), sent);
    messages.request(caller, peer, context, request, tag, body);
    return answer;
  }

  private Operation track(Operation operation) {
    while (!started.isEmpty() && started.getFirst().isDone()) {
      started.removeFirst();
    }
    started.add(operation);
    return operation;
  }

  private Operation prepare(Slab slab, int tag) {
    return messages.prepare(slab, 0, slab.sizeBytes(), peer, context, tag, CallSignature.EXACT);
  }

  private int nextTag() {
    lastTag = (lastTag + 1) & WindowRequest.TAG_MASK;
    return lastTag;
  }
}
