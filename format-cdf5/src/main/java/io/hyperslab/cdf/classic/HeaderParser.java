package io.hyperslab.cdf.classic;

import io.hyperslab.internal.storage.Storage;
import io.hyperslab.schema.Encoding;
import io.hyperslab.schema.Numbers;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads and checks a header. {@link HeaderEncoder} shows the grammar. */
final class HeaderParser {
  /** Far above {@link Name#MAX_BYTES}, which not every writer enforces. */
  private static final int MAX_NAME_BYTES = 1 << 16;

  private final HeaderInput in;
  private final Version version;
  private final Header header;
  private long records;
  private long fixedStartBytes;
  private long recordStartBytes;
  private long recordStartAt;
  private boolean irregular;

  /**
   * A header as a file holds it.
   *
   * @param records the record count, or {@link #STREAMING}
   * @param irregular whether a writer should replace the header before it adds records
   */
  record Parsed(Header header, Sections sections, long records, boolean irregular) {
    static final long STREAMING = -1;
  }

  private HeaderParser(HeaderInput in, Version version) {
    this.in = in;
    this.version = version;
    header = new Header(version);
  }

  static Parsed parse(HeaderInput in) throws IOException {
    long magic = in.word(4, "the signature");
    if (magic >>> 8 != 0x434446) {
      throw in.corrupt(0, "the signature is not 'CDF'");
    }
    for (Version version : Version.values()) {
      if (version.number == (magic & 0xFF)) {
        return new HeaderParser(in, version).header();
      }
    }
    throw in.corrupt(3, "the netCDF version is " + (magic & 0xFF) + ", not 1, 2 or 5");
  }

  private Parsed header() throws IOException {
    records = in.word(version.countBytes(), "the record count");
    if (records == -1L >>> (64 - 8 * version.countBytes())) {
      records = Parsed.STREAMING;
    } else if (records < 0) {
      throw in.corrupt(Header.RECORD_COUNT_AT, "the record count is negative: " + records);
    }
    for (long left = list(Header.DIMENSION_LIST, "dimensions"); left > 0; left--) {
      dimension();
    }
    Map<String, ClassicAttribute> globals = attributes();
    ClassicAttribute spacer = globals.remove(HeaderEncoder.SPACER.text);
    if (spacer != null) {
      irregular = true;
      records = SpacerNote.records(spacer, records);
    }
    globals.forEach((name, attribute) -> header.set(header.attributes, name, attribute));
    for (long left = list(Header.VARIABLE_LIST, "variables"); left > 0; left--) {
      int at = in.position();
      try {
        variable();
      } catch (ArithmeticException overflow) {
        throw in.corrupt(at, "a variable ends past 2^62 bytes");
      }
    }
    Sections sections = sections();
    if (records > sections.maxRecords()) {
      throw in.corrupt(Header.RECORD_COUNT_AT, records + " records end past 2^62 bytes");
    }
    return new Parsed(header, sections, records, irregular);
  }

  private void dimension() throws IOException {
    int at = in.position();
    Name name = name("a dimension's name");
    long length = count("a dimension's length");
    if (header.dimension(name.path()) != null) {
      throw in.corrupt(at, "dimension " + name + " is defined twice");
    }
    if (length == 0 && header.recordDimension() != null) {
      throw in.corrupt(at, "dimension " + name + " is a second unlimited dimension");
    }
    header.addDimension(name, length);
  }

  private Map<String, ClassicAttribute> attributes() throws IOException {
    var attributes = new LinkedHashMap<String, ClassicAttribute>();
    for (long left = list(Header.ATTRIBUTE_LIST, "attributes"); left > 0; left--) {
      int at = in.position();
      Name name = name("an attribute's name");
      NcType type = type("attribute", name);
      int countAt = in.position();
      long count = count("an attribute's length");
      if (count > in.fileBytes / type.sizeBytes) {
        throw in.corrupt(
            countAt, "attribute %s has %s values, more than the file holds".formatted(name, count));
      }
      Numbers values = type.decode(in.padded(count * type.sizeBytes, "an attribute's value"));
      if (attributes.put(name.text, new ClassicAttribute(name, type, values)) != null) {
        throw in.corrupt(at, "attribute " + name + " is defined twice");
      }
    }
    return attributes;
  }

  private void variable() throws IOException {
    int at = in.position();
    Name name = name("a variable's name");
    if (header.variable(name.path()) != null) {
      throw in.corrupt(at, "variable " + name + " is defined twice");
    }
    List<StoredDimension> axes = axes(name);
    Map<String, ClassicAttribute> attributes = attributes();
    NcType type = type("variable", name);
    // The stored size is redundant, and wrong for large variables.
    in.word(version.countBytes(), "a variable's size");
    boolean isRecord = StoredVariable.startsWithRecord(axes);
    long offsetBytes = offset(name, isRecord);
    header.addVariable(
        new StoredVariable(name, type, axes, Encoding.defaults(), attributes, offsetBytes));
    long startBytes = isRecord ? recordStartBytes : fixedStartBytes;
    if (header.sectionBytes(isRecord) > Storage.MAX_SIZE_BYTES - startBytes) {
      throw in.corrupt(at, "variable " + name + " ends past 2^62 bytes");
    }
  }

  private List<StoredDimension> axes(Name name) throws IOException {
    int rankAt = in.position();
    long rank = count("a variable's rank");
    if (rank > StoredVariable.MAX_RANK) {
      throw in.corrupt(
          rankAt,
          "variable %s has %s dimensions; the limit is %s"
              .formatted(name, rank, StoredVariable.MAX_RANK));
    }
    var axes = new ArrayList<StoredDimension>((int) rank);
    while (axes.size() < rank) {
      int at = in.position();
      long id = count("a dimension's id");
      if (id >= header.dimensions.size()) {
        throw in.corrupt(
            at,
            "variable %s uses dimension %s, but only %s are defined"
                .formatted(name, id, header.dimensions.size()));
      }
      StoredDimension axis = header.dimensions.get((int) id);
      if (axis.isRecord() && !axes.isEmpty()) {
        throw in.corrupt(at, "variable " + name + " has the unlimited dimension, but not first");
      }
      axes.add(axis);
    }
    return axes;
  }

  /** Reads where a variable begins, and returns that from the start of its section. */
  private long offset(Name name, boolean isRecord) throws IOException {
    int at = in.position();
    long begin = in.word(version.offsetBytes(), "a variable's offset");
    if (begin < in.position()) {
      throw in.corrupt(at, "variable %s begins at byte %s, in the header".formatted(name, begin));
    }
    if (isRecord && header.recordVariables.isEmpty()) {
      recordStartBytes = begin;
      recordStartAt = at;
    } else if (!isRecord && header.fixedVariables.isEmpty()) {
      fixedStartBytes = begin;
    }
    long startBytes = isRecord ? recordStartBytes : fixedStartBytes;
    long expected = startBytes + header.sectionBytes(isRecord);
    if (isRecord && begin != expected && records == 0) {
      // SciPy gives record variables no size until there is a record.
      irregular = true;
      return expected - startBytes;
    }
    if (isRecord ? begin != expected : begin < expected) {
      throw in.corrupt(
          at,
          "variable %s begins at byte %s, but the one before it ends at %s"
              .formatted(name, begin, expected));
    }
    return begin - startBytes;
  }

  private Sections sections() throws IOException {
    if (header.variables.isEmpty()) {
      return Sections.NONE;
    }
    long fixedBytes = header.sectionBytes(false);
    long startBytes = header.fixedVariables.isEmpty() ? recordStartBytes : fixedStartBytes;
    if (startBytes < in.position()) {
      throw in.corrupt(startBytes, "the data begins before the header ends, at " + in.position());
    }
    long fixedEndBytes = startBytes + fixedBytes;
    if (header.recordVariables.isEmpty()) {
      return new Sections(startBytes, fixedBytes, fixedEndBytes, 0);
    }
    if (recordStartBytes < fixedEndBytes) {
      throw in.corrupt(
          recordStartAt,
          "the records begin at byte %s, but the fixed variables end at %s"
              .formatted(recordStartBytes, fixedEndBytes));
    }
    return new Sections(startBytes, fixedBytes, recordStartBytes, header.recordStrideBytes());
  }

  private long list(int tag, String what) throws IOException {
    int at = in.position();
    long found = in.word(4, "a list's tag");
    long length = count("a list's length");
    if (found != tag && (found != 0 || length != 0)) {
      throw in.corrupt(at, "the list of %s has tag %s, not %s".formatted(what, found, tag));
    }
    if (length > in.fileBytes / 12) {
      throw in.corrupt(at + 4L, "%s %s are more than the file holds".formatted(length, what));
    }
    return length;
  }

  private Name name(String what) throws IOException {
    int at = in.position();
    long lengthBytes = count(what);
    if (lengthBytes > MAX_NAME_BYTES) {
      throw in.corrupt(
          at, "%s has %s bytes; the limit is %s".formatted(what, lengthBytes, MAX_NAME_BYTES));
    }
    in.countName();
    Name name = Name.decode(in.padded(lengthBytes, what));
    if (name.text.isEmpty()) {
      throw in.corrupt(at, what + " is empty");
    }
    return name;
  }

  private NcType type(String kind, Name name) throws IOException {
    int at = in.position();
    long tag = in.word(4, "a type");
    Optional<NcType> type = NcType.ofTag((int) tag);
    if (type.isEmpty() || !version.holds(type.get())) {
      throw in.corrupt(at, "%s %s has type %s, which %s lacks".formatted(kind, name, tag, version));
    }
    return type.get();
  }

  private long count(String what) throws IOException {
    int at = in.position();
    long count = in.word(version.countBytes(), what);
    if (count < 0) {
      throw in.corrupt(at, what + " is negative: " + count);
    }
    return count;
  }
}
