package io.hyperslab.cdf.classic;

import io.hyperslab.pack.Region;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Gives new elements, and the padding after them, their variables' fill values. */
final class ClassicFiller {
  private static final SpanWriter.Content ZEROS = SpanWriter.repeating(new byte[1]);

  private final Sections sections;
  private final boolean fills;

  ClassicFiller(Sections sections, boolean fills) {
    this.sections = sections;
    this.fills = fills;
  }

  boolean fills(StoredVariable variable) {
    return fills && variable.variable().encoding().fills();
  }

  boolean fillsAny(List<StoredVariable> variables) {
    for (int i = 0; fills && i < variables.size(); i++) {
      if (fills(variables.get(i))) {
        return true;
      }
    }
    return false;
  }

  /** Fills fixed variables. The others are zeroed where the file may hold older bytes. */
  void fixed(SpanWriter out, List<StoredVariable> variables, long blankFromBytes)
      throws IOException {
    for (StoredVariable variable : variables) {
      long begin = sections.begin(variable);
      if (fills(variable)) {
        out.put(begin, variable.paddedBytes(), content(variable));
      } else if (begin < blankFromBytes) {
        out.put(begin, Math.min(variable.paddedBytes(), blankFromBytes - begin), ZEROS);
      }
    }
  }

  /** Prepares to fill some variables' parts of records. */
  Records records(List<StoredVariable> variables) {
    return new Records(variables);
  }

  private SpanWriter.Content content(StoredVariable variable) {
    return fills(variable)
        ? SpanWriter.repeating(variable.type.encode(variable.fillValue()))
        : ZEROS;
  }

  /** The fill values of some record variables. */
  final class Records {
    private final List<StoredVariable> variables;
    private final List<SpanWriter.Content> contents = new ArrayList<>();
    private final Map<String, Region> written = new HashMap<>();

    private Records(List<StoredVariable> variables) {
      this.variables = variables;
      for (StoredVariable variable : variables) {
        contents.add(content(variable));
      }
    }

    /** Spares the large, whole records that this rank is about to write anyway. */
    void spare(Map<Variable, Region> writes, Header header) {
      for (Map.Entry<Variable, Region> write : writes.entrySet()) {
        Region region = write.getValue();
        StoredVariable variable = header.stored(write.getKey().path());
        if (variable.isRecord
            && region.stride(0) == 1
            && region.elementCount() / region.count(0) * variable.type.sizeBytes
                == variable.paddedBytes()) {
          written.put(variable.variable().path(), region);
        }
      }
    }

    void put(SpanWriter out, long record) throws IOException {
      long strideBytes = sections.recordStrideBytes();
      for (int i = 0; i < variables.size(); i++) {
        StoredVariable variable = variables.get(i);
        long lengthBytes = Math.min(variable.paddedBytes(), strideBytes);
        // Small spans are cheaper to write than to skip.
        if (lengthBytes < HeaderSwap.PAGE_BYTES || isNeeded(variable, record)) {
          out.put(sections.begin(variable) + record * strideBytes, lengthBytes, contents.get(i));
        }
      }
    }

    /** Fills all the records that reach into the writer's share. */
    void putAll(SpanWriter out) throws IOException {
      long record = (out.fromBytes - sections.recordStartBytes()) / sections.recordStrideBytes();
      for (; sections.endBytes(record) < out.toBytes; record++) {
        put(out, record);
      }
    }

    private boolean isNeeded(StoredVariable variable, long record) {
      Region region = written.get(variable.variable().path());
      return fills(variable)
          && (region == null || record < region.start(0) || record >= region.end(0));
    }
  }
}
