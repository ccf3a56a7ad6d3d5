package io.hyperslab.internal.ranks.message;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/**
 * What a rank that has waited a second tells a peer that asks.
 *
 * @param stuck whether every thread that has used the rank is waiting, so that only a peer can help
 * @param waits a count that changes whenever one of those waits ends
 * @param collective the collective call that the answering thread is in, if any
 * @param awaited the ranks that could end a wait
 * @param traffic the packets counted with each peer
 */
record WaitState(
    String description,
    boolean stuck,
    long waits,
    Position collective,
    BitSet awaited,
    Map<Integer, Traffic> traffic) {

  /** Which collective call of which communicator. */
  record Position(long context, int sequence, long signature) {
    static final Position NONE = new Position(0, 0, CallSignature.NONE);

    boolean contradicts(Position other) {
      return context == other.context && sequence == other.sequence && signature != other.signature;
    }
  }

  record Traffic(long sent, long received) {
    static final Traffic NONE = new Traffic(0, 0);
  }

  boolean isLeaving() {
    return CallSignature.isLeaving(collective.signature);
  }

  Traffic with(int peer) {
    return traffic.getOrDefault(peer, Traffic.NONE);
  }

  byte[] encode() {
    byte[] text = description.getBytes(StandardCharsets.UTF_8);
    ByteBuffer out =
        ByteBuffer.allocate(41 + text.length + 4 * awaited.cardinality() + 20 * traffic.size());
    out.putInt(text.length).put(text).put((byte) (stuck ? 1 : 0)).putLong(waits);
    out.putLong(collective.context).putInt(collective.sequence).putLong(collective.signature);
    out.putInt(awaited.cardinality());
    awaited.stream().forEach(out::putInt);
    out.putInt(traffic.size());
    traffic.forEach((peer, count) -> out.putInt(peer).putLong(count.sent).putLong(count.received));
    return out.array();
  }

  static WaitState decode(MemorySegment body, int ranks) {
    ByteBuffer in = ByteBuffer.wrap(body.toArray(JAVA_BYTE));
    byte[] text = new byte[Objects.checkIndex(in.getInt(), in.remaining())];
    in.get(text);
    boolean stuck = in.get() == 1;
    long waits = in.getLong();
    Position position = new Position(in.getLong(), in.getInt(), in.getLong());
    BitSet awaited = new BitSet();
    for (int left = in.getInt(); left > 0; left--) {
      awaited.set(Objects.checkIndex(in.getInt(), ranks));
    }
    Map<Integer, Traffic> traffic = new HashMap<>();
    for (int left = in.getInt(); left > 0; left--) {
      traffic.put(Objects.checkIndex(in.getInt(), ranks), new Traffic(in.getLong(), in.getLong()));
    }
    return new WaitState(
        new String(text, StandardCharsets.UTF_8), stuck, waits, position, awaited, traffic);
  }
}
