package io.hyperslab.onesided;

import io.hyperslab.JobFailedException;
import io.hyperslab.message.Caller;
import io.hyperslab.message.Endpoint;
import io.hyperslab.message.Group;
import io.hyperslab.message.Messages;
import io.hyperslab.message.Operation;
import io.hyperslab.message.Signature;
import io.hyperslab.pack.Slab;
import org.jspecify.annotations.Nullable;

/**
 * Requests to one rank's {@link WindowService}. Data travels as ordinary messages, so a large one
 * is copied once where the platform allows, and only the owner ever stores to its memory.
 */
final class ServedRoute implements Route {
  private final Messages messages;
  private final long context;
  private final int peer;
  private int lastTag;

  /** Counts of the requests that get no answer: all, up to the last that stored, and known done. */
  private long sent;

  private long sentWithStores;
  private long confirmed;

  /** An answer on its way, which proves that the requests before it are done. */
  record Answer(ServedRoute route, Operation receive, long confirms) {}

  ServedRoute(Group group, int rank) {
    this.messages = group.endpoint().messages();
    this.context = group.context();
    this.peer = group.jobRank(rank);
  }

  @Override
  public void put(Caller caller, Slab source, Placement placement) throws JobFailedException {
    int tag = nextTag();
    messages.request(caller, peer, context, Request.PUT, tag, Request.body(0, placement));
    messages.send(caller, prepare(source, tag), false);
    sentWithStores = ++sent;
  }

  @Override
  public void get(Caller caller, Slab target, Placement placement) throws JobFailedException {
    await(caller, ask(caller, Request.GET, nextTag(), Request.body(0, placement), target));
  }

  @Override
  public void update(
      Caller caller, Update update, Slab operands, @Nullable Slab result, Placement placement)
      throws JobFailedException {
    int tag = nextTag();
    Slab description = Request.body(update.code(), placement);
    messages.request(caller, peer, context, Request.UPDATE, tag, description);
    long sizeBytes = placement.sizeBytes();
    for (long done = 0; done < sizeBytes; done += Updater.PIECE_BYTES) {
      long bytes = Math.min(Updater.PIECE_BYTES, sizeBytes - done);
      Slab piece = operands.slice(update.operandBytes(done), update.operandBytes(bytes));
      if (result == null) {
        messages.request(caller, peer, context, Request.OPERANDS, tag, piece);
        sentWithStores = ++sent;
      } else {
        await(caller, ask(caller, Request.OPERANDS, tag, piece, result.slice(done, bytes)));
      }
    }
  }

  void lock(Caller caller, LockMode mode) throws JobFailedException {
    int request = mode == LockMode.EXCLUSIVE ? Request.LOCK_EXCLUSIVE : Request.LOCK_SHARED;
    Answer grant = ask(caller, request, nextTag(), Request.EMPTY, Request.EMPTY);
    // The holder, who could be any rank, ends this wait; the target only passes the news on.
    caller.expect(Endpoint.ANY, Endpoint.ANY);
    while (!grant.receive().isDone()) {
      caller.pause();
    }
    await(caller, grant);
  }

  /** Sends a request that has no body and gets no answer. */
  void tell(Caller caller, int request) throws JobFailedException {
    messages.request(caller, peer, context, request, 0, Request.EMPTY);
    sent++;
  }

  /** Whether the target may not have done all its stores, or else all that it was told. */
  boolean isBehind(boolean storesOnly) {
    return confirmed < (storesOnly ? sentWithStores : sent);
  }

  Answer startFlush(Caller caller) throws JobFailedException {
    return ask(caller, Request.FLUSH, nextTag(), Request.EMPTY, Request.EMPTY);
  }

  void await(Caller caller, Answer answer) throws JobFailedException {
    caller.await(answer.receive());
    messages.recycle(answer.receive());
    confirmed = Math.max(confirmed, answer.confirms());
  }

  private Answer ask(Caller caller, int request, int tag, Slab body, Slab target)
      throws JobFailedException {
    Operation receive = prepare(target, Request.answerTag(tag));
    Answer answer = new Answer(this, messages.startReceive(receive, true), sent);
    messages.request(caller, peer, context, request, tag, body);
    return answer;
  }

  private Operation prepare(Slab slab, int tag) {
    return messages.prepare(slab, 0, slab.sizeBytes(), peer, context, tag, Signature.EXACT);
  }

  private int nextTag() {
    lastTag = (lastTag + 1) & Request.TAG_MASK;
    return lastTag;
  }
}
