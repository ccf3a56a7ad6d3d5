package io.hyperslab.internal.arrays.format;

import static java.util.Objects.requireNonNull;

import io.hyperslab.schema.Numbers;
import io.hyperslab.schema.Values;
import java.lang.foreign.MemorySegment;
import java.util.LinkedHashMap;
import java.util.List;

/** Takes compound values apart, and puts values end to end. */
public final class Columns {
  private Columns() {}

  /** Returns the column of a member, or of a member's member, that the values have. */
  public static Values of(Values records, List<String> member) {
    Values column = records;
    for (String name : member) {
      column = requireNonNull(((Values.Records) column).columns().get(name));
    }
    return column;
  }

  /** Returns one or more parts of the same type as a whole. */
  public static Values joined(List<Values> parts) {
    return switch (parts.getFirst()) {
      case Numbers first -> {
        List<MemorySegment> bits = parts.stream().map(part -> ((Numbers) part).bits()).toList();
        var all =
            MemorySegment.ofArray(
                new byte[Math.toIntExact(bits.stream().mapToLong(MemorySegment::byteSize).sum())]);
        long offsetBytes = 0;
        for (MemorySegment part : bits) {
          all.asSlice(offsetBytes).copyFrom(part);
          offsetBytes += part.byteSize();
        }
        yield Numbers.of(first.primitive(), all);
      }
      case Values.Texts _ ->
          new Values.Texts(
              parts.stream().flatMap(part -> ((Values.Texts) part).strings().stream()).toList());
      case Values.Sequences _ ->
          new Values.Sequences(
              parts.stream().flatMap(part -> ((Values.Sequences) part).items().stream()).toList());
      case Values.Records first -> {
        var columns = new LinkedHashMap<String, Values>();
        for (String name : first.columns().keySet()) {
          columns.put(name, joined(parts.stream().map(part -> of(part, List.of(name))).toList()));
        }
        yield new Values.Records(columns);
      }
    };
  }
}
