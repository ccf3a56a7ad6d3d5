package io.hyperslab.internal.ranks.message;

import static java.util.Objects.requireNonNull;

import io.hyperslab.pack.Slab;
import java.lang.foreign.MemorySegment;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Looks into waits that have lasted a second. It asks the awaited ranks for their states, one at a
 * time; a rank answers only once it has waited a second itself, so one that computes or is paused
 * just leaves the question open.
 */
final class Watchdog {
  static final long PUBLISH_NANOS = 1_000_000_000;
  private static final long SURVEY_GAP_NANOS = 500_000_000;

  private final Endpoint endpoint;
  private final MessageLimits tuning;
  private final Wire wire;
  private final Matcher matcher;
  private final MatchedTransfers transfers;

  /** The latest unanswered question of each peer. */
  private final Map<Integer, Long> questions = new HashMap<>();

  private long lastQuestionNanos = System.nanoTime();
  private long nextSurveyNanos = System.nanoTime();
  private long round;
  private @Nullable Caller surveyor;
  private long surveyedWait;
  private WaitState.Position surveyedCall = WaitState.Position.NONE;
  private @Nullable Survey survey;
  private @Nullable Survey previous;

  Watchdog(
      Endpoint endpoint,
      MessageLimits tuning,
      Wire wire,
      Matcher matcher,
      MatchedTransfers transfers) {
    this.endpoint = endpoint;
    this.tuning = tuning;
    this.wire = wire;
    this.matcher = matcher;
    this.transfers = transfers;
  }

  /** Called on each slow turn of a long wait. */
  void watch(Caller caller, long now) {
    long waitedNanos = now - caller.waitStartNanos;
    report(caller, waitedNanos);
    if (waitedNanos < PUBLISH_NANOS) {
      return;
    }
    if (!questions.isEmpty()) {
      answer(caller, now);
    }
    if (surveyor == null || !surveyor.waiting || surveyor.waits != surveyedWait) {
      surveyor = caller;
      surveyedWait = caller.waits;
      survey = null;
      previous = null;
    }
    if (surveyor == caller && survey == null && now - nextSurveyNanos >= 0) {
      nextSurveyNanos = now + SURVEY_GAP_NANOS;
      beginSurvey(caller, now);
    }
  }

  void onAsk(int peer, long question) {
    if (questions.isEmpty()) {
      lastQuestionNanos = System.nanoTime();
    }
    questions.put(peer, question);
  }

  void onState(int peer, long question, MemorySegment body) {
    WaitState state = WaitState.decode(body, endpoint.size());
    if (survey == null || question != round || peer != survey.nextMissing()) {
      return;
    }
    if (surveyedCall.contradicts(state.collective())) {
      endpoint.fail(
          CallSignature.mismatch(
              endpoint.rank(),
              surveyedCall.signature(),
              peer,
              state.collective().signature(),
              surveyedCall.sequence()));
    }
    if (outranksUs(peer) && !state.isLeaving()) {
      // If we are deadlocked, so is this peer, and its own survey will find that.
      survey = null;
      previous = null;
    } else {
      extend(survey, peer, state);
    }
  }

  /** An order unlike that of neighbours, so that in a chain of waits most surveys end early. */
  private boolean outranksUs(int peer) {
    return Integer.compareUnsigned(Integer.reverse(peer), Integer.reverse(endpoint.rank())) < 0;
  }

  private void report(Caller caller, long waitedNanos) {
    if (tuning.timeLimit().isPositive() && waitedNanos >= tuning.timeLimit().toNanos()) {
      endpoint.fail(
          "%s, past the time limit of %s s"
              .formatted(caller.describe(), tuning.timeLimit().toMillis() / 1000.0));
    } else if (tuning.reportAfter().isPositive()
        && waitedNanos >= Math.max(tuning.reportAfter().toNanos(), caller.nextReportNanos)) {
      caller.nextReportNanos = 2 * waitedNanos;
      System.getLogger("io.hyperslab")
          .log(
              System.Logger.Level.WARNING,
              "%s, after %d s".formatted(caller.describe(), waitedNanos / 1_000_000_000));
    }
  }

  private void answer(Caller caller, long now) {
    // Each waiting thread must have looked again since the question, or its wait may be over.
    if (endpoint.liveCallers().stream()
        .anyMatch(each -> each.waiting && each.lastTurnNanos - lastQuestionNanos < 0)) {
      return;
    }
    Slab state = Slab.of(state(caller, now).encode());
    questions.forEach(
        (peer, question) -> wire.send(wire.link(peer), Packet.STATE, 0, question, 0, state));
    questions.clear();
  }

  private void beginSurvey(Caller caller, long now) {
    WaitState own = state(caller, now);
    surveyedCall = own.collective();
    for (Arrival arrival : matcher.unmatched()) {
      if (RankGroup.isCollective(arrival.context) && arrival.context == surveyedCall.context()) {
        checkUnmatched(arrival);
      }
    }
    if (!own.isLeaving()) {
      survey = new Survey();
      extend(survey, endpoint.rank(), own);
    }
  }

  private void checkUnmatched(Arrival arrival) {
    int rank = endpoint.rank();
    StartedCalls started = endpoint.started();
    StartedCall unfinished = started == null ? null : started.of(arrival);
    WaitState.Position ours = unfinished == null ? surveyedCall : unfinished.position;
    int age = ours.sequence() - arrival.tag;
    if (age > 0) {
      endpoint.fail(CallSignature.stray(rank, arrival.peer, arrival.tag, arrival.signature));
    } else if (age == 0 && arrival.signature != ours.signature()) {
      endpoint.fail(
          CallSignature.mismatch(
              rank, ours.signature(), arrival.peer, arrival.signature, arrival.tag));
    }
  }

  private void extend(Survey current, int rank, WaitState state) {
    current.add(rank, state);
    int next = current.nextMissing();
    // This rank's other threads cannot replace a peer, so it asks on even when they are busy.
    boolean hopeless = state.stuck() || (rank == endpoint.rank() && !state.awaited().get(rank));
    if (hopeless && next >= 0) {
      wire.send(wire.link(next), Packet.ASK, 0, ++round, 0, Packet.NO_BODY);
      return;
    }
    survey = null;
    if (!hopeless || !current.isClosed(endpoint.rank())) {
      previous = null;
    } else if (previous != null && current.showsSameWaitsAs(previous)) {
      if (tuning.detectDeadlock()) {
        endpoint.fail(current.describe());
      }
    } else {
      previous = current;
    }
  }

  private WaitState state(Caller caller, long now) {
    List<Caller> callers = endpoint.liveCallers();
    List<Caller> waiting =
        callers.stream()
            .filter(each -> each.waiting && now - each.waitStartNanos >= PUBLISH_NANOS)
            .toList();
    BitSet awaited = new BitSet();
    for (Caller each : waiting) {
      if (each.awaitedPeers != null) {
        awaited.or(each.awaitedPeers);
      } else if (each.awaitedPeer == Endpoint.ANY) {
        RankGroup group = requireNonNull(each.group);
        IntStream.range(0, group.size()).map(group::jobRank).forEach(awaited::set);
      } else {
        awaited.set(each.awaitedPeer);
      }
    }
    // A started call that can go on may release a peer, whatever this rank's threads wait for.
    StartedCalls started = endpoint.started();
    if (started != null) {
      started.addAwaitedTo(awaited);
    }
    Map<Integer, WaitState.Traffic> traffic = new HashMap<>();
    for (PeerState link : wire.links()) {
      traffic.put(link.peer, new WaitState.Traffic(link.sent, link.received));
    }
    RankGroup group = requireNonNull(caller.group);
    WaitState.Position position =
        group.collectiveCaller == caller
            ? new WaitState.Position(group.collectiveContext(), group.sequence, group.signature)
            : caller.awaitedCall != null ? caller.awaitedCall.position : WaitState.Position.NONE;
    boolean idle =
        waiting.size() == callers.size() || CallSignature.isLeaving(position.signature());
    return new WaitState(
        waiting.stream().map(Caller::describe).collect(Collectors.joining(" and ")),
        idle && !transfers.hasWork(),
        callers.stream().mapToLong(each -> each.waits).sum()
            + (started == null ? 0 : started.taken),
        position,
        awaited,
        traffic);
  }
}
