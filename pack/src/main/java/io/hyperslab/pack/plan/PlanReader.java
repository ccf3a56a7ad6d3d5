package io.hyperslab.pack.plan;

import java.util.ArrayList;
import java.util.List;

/**
 * Decodes what {@link PlanWriter} wrote. Sizes and true bounds are computed anew, never read, so
 * damaged bytes cannot yield a plan that strays outside the bounds it reports.
 */
public final class PlanReader {
  private final byte[] bytes;
  private int position;

  public PlanReader(byte[] bytes) {
    this.bytes = bytes;
  }

  public static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new IllegalArgumentException("not an encoded datatype: " + otherwise);
    }
  }

  public long number() {
    long zigzag = 0;
    for (int shift = 0; ; shift += 7) {
      require(position < bytes.length, "it is cut short");
      require(shift < Long.SIZE, "a number is too long");
      byte next = bytes[position++];
      zigzag |= (next & 0x7FL) << shift;
      if (next >= 0) {
        return (zigzag >>> 1) ^ -(zigzag & 1);
      }
    }
  }

  /** Reads a number from 0 up to but excluding a limit. */
  public int index(int limit) {
    long index = number();
    require(index >= 0 && index < limit, "a code or a count is out of range");
    return (int) index;
  }

  public void requireEnd() {
    require(position == bytes.length, "bytes follow its end");
  }

  public Plan plan() {
    List<Plan> table = new ArrayList<>();
    for (int tag = tag(); tag != PlanWriter.END; tag = tag()) {
      table.add(
          switch (tag) {
            case PlanWriter.RUN -> run(number());
            case PlanWriter.LOOP -> loop(table);
            case PlanWriter.LIST -> list(table);
            default -> sequence(table);
          });
    }
    require(!table.isEmpty(), "it has no layout");
    return table.getLast();
  }

  public Signature signature() {
    List<Signature> table = new ArrayList<>();
    for (int tag = tag(); tag != PlanWriter.END; tag = tag()) {
      require(tag == PlanWriter.RUN || tag == PlanWriter.SEQUENCE, "a code is out of range");
      table.add(tag == PlanWriter.RUN ? width(number()) : fields(table));
    }
    require(!table.isEmpty(), "it has no elements");
    return table.getLast();
  }

  private int tag() {
    return index(PlanWriter.SEQUENCE + 1);
  }

  /** Every entry takes a byte at least, so a count cannot ask for more memory than the input. */
  private int count() {
    int count = index(bytes.length - position);
    require(count > 0, "a list is empty");
    return count;
  }

  private static Plan run(long sizeBytes) {
    require(sizeBytes >= 0, "a run's length is negative");
    return Plans.run(sizeBytes);
  }

  private Plan loop(List<Plan> table) {
    long count = number();
    require(count > 0, "a loop is empty");
    return Plans.loop(count, number(), child(table));
  }

  private Plan list(List<Plan> table) {
    long[] offsetsBytes = new long[count()];
    for (int i = 0; i < offsetsBytes.length; i++) {
      offsetsBytes[i] = offset(offsetsBytes, i);
    }
    return new Listed(offsetsBytes, child(table));
  }

  private Plan sequence(List<Plan> table) {
    long[] offsetsBytes = new long[count()];
    Plan[] children = new Plan[offsetsBytes.length];
    for (int i = 0; i < children.length; i++) {
      offsetsBytes[i] = offset(offsetsBytes, i);
      children[i] = child(table);
    }
    return new Sequence(offsetsBytes, children);
  }

  private long offset(long[] earlier, int index) {
    long step = number();
    require(index > 0 || step == 0, "a first offset is not 0");
    return index == 0 ? 0 : Exact.plus(earlier[index - 1], step);
  }

  private Plan child(List<Plan> table) {
    long reference = number();
    require(reference < table.size(), "a part refers to a later one");
    Plan child = reference < 0 ? run(-reference) : table.get((int) reference);
    require(child.sizeBytes > 0, "a part is empty");
    return child;
  }

  private static Signature width(long bytes) {
    require(bytes == 1 || bytes == 2 || bytes == 4 || bytes == 8, "an element has no known width");
    return Signature.of((int) bytes);
  }

  private Signature fields(List<Signature> table) {
    List<Signature.Field> fields = new ArrayList<>();
    for (int left = count(); left > 0; left--) {
      long sizeBytes = number();
      long reference = number();
      require(reference < table.size(), "a part refers to a later one");
      Signature field = reference < 0 ? width(-reference) : table.get((int) reference);
      require(sizeBytes > 0 && sizeBytes % field.periodBytes() == 0, "a field ends mid-element");
      fields.add(new Signature.Field(field, sizeBytes));
    }
    return Signature.of(fields);
  }
}
