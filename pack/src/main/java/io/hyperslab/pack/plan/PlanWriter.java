package io.hyperslab.pack.plan;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;

/**
 * Encodes plans and signatures as zigzag LEB128 numbers. Each is a table of distinct nodes, with
 * children first and the root last, so shared parts are written once.
 *
 * <pre>
 * table     = node* END
 * child     = -bytes for a run or an element width | the index of an earlier node
 * plan      = RUN bytes | LOOP count stride child | LIST count offsetStep{count} child
 *           | SEQUENCE count (offsetStep child){count}
 * signature = RUN width | SEQUENCE count (bytes child){count}
 * </pre>
 */
public final class PlanWriter {
  static final int END = 0;
  static final int RUN = 1;
  static final int LOOP = 2;
  static final int LIST = 3;
  static final int SEQUENCE = 4;

  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private final IdentityHashMap<Object, Integer> byIdentity = new IdentityHashMap<>(4);
  private final Map<ByteBuffer, Integer> byContent = new HashMap<>();

  public void number(long value) {
    put(out, value);
  }

  public void plan(Plan plan) {
    if (plan.isRun()) {
      number(RUN);
      number(plan.sizeBytes);
    } else {
      reference(plan);
    }
    endTable();
  }

  public void signature(Signature signature) {
    if (signature.isUniform()) {
      number(RUN);
      number(signature.widestBytes());
    } else {
      reference(signature);
    }
    endTable();
  }

  public byte[] toByteArray() {
    return out.toByteArray();
  }

  private void endTable() {
    number(END);
    byContent.clear();
  }

  private long reference(Plan plan) {
    if (plan.isRun()) {
      return -plan.sizeBytes;
    }
    Integer known = byIdentity.get(plan);
    if (known != null) {
      return known;
    }
    ByteArrayOutputStream node = new ByteArrayOutputStream();
    put(node, plan instanceof Loop ? LOOP : plan instanceof Listed ? LIST : SEQUENCE);
    put(node, plan.childCount());
    if (plan instanceof Loop loop) {
      put(node, loop.strideBytes);
    } else {
      for (long i = 0; i < plan.childCount(); i++) {
        put(node, i == 0 ? 0 : plan.childOffsetBytes(i) - plan.childOffsetBytes(i - 1));
        if (plan instanceof Sequence) {
          put(node, reference(plan.child(i)));
        }
      }
    }
    if (plan instanceof Repetition repetition) {
      put(node, reference(repetition.item));
    }
    return enter(plan, node.toByteArray());
  }

  private long reference(Signature signature) {
    if (signature.isUniform()) {
      return -signature.widestBytes();
    }
    Integer known = byIdentity.get(signature);
    if (known != null) {
      return known;
    }
    ByteArrayOutputStream node = new ByteArrayOutputStream();
    put(node, SEQUENCE);
    put(node, signature.fields.length);
    for (int i = 0; i < signature.fields.length; i++) {
      put(node, signature.starts[i + 1] - signature.starts[i]);
      put(node, reference(signature.fields[i]));
    }
    return enter(signature, node.toByteArray());
  }

  private int enter(Object node, byte[] content) {
    int next = byContent.size();
    Integer earlier = byContent.putIfAbsent(ByteBuffer.wrap(content), next);
    if (earlier == null) {
      out.writeBytes(content);
    }
    int index = earlier == null ? next : earlier;
    byIdentity.put(node, index);
    return index;
  }

  private static void put(ByteArrayOutputStream bytes, long value) {
    long rest = (value << 1) ^ (value >> 63);
    for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
      bytes.write((int) (rest | 0x80));
    }
    bytes.write((int) rest);
  }
}
