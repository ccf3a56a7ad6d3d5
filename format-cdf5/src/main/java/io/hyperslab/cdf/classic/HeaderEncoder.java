package io.hyperslab.cdf.classic;

import java.nio.ByteBuffer;
import java.util.Map;

/** Writes a header, one method for each rule of the format's grammar. Padding is zero. */
final class HeaderEncoder {
  /** The global attribute whose values cover a header while it is replaced. */
  static final Name SPACER = Name.of("_HeaderSpacer");

  private final Header header;
  private final Sections sections;
  private final ByteBuffer out;

  private HeaderEncoder(Header header, Sections sections, long sizeBytes) {
    this.header = header;
    this.sections = sections;
    out = ByteBuffer.allocate(Math.toIntExact(sizeBytes));
  }

  /** header = magic numrecs dim_list gatt_list var_list */
  static byte[] encode(Header header, Sections sections, long records) {
    var encoder = new HeaderEncoder(header, sections, header.sizeBytes());
    encoder.start(records);
    encoder.list(Header.ATTRIBUTE_LIST, header.attributes.size());
    return encoder.finish();
  }

  /** Returns where the spacer's values would start. */
  static long spacerStartBytes(Header header) {
    int countBytes = header.version.countBytes();
    long bytes = 4 + countBytes + 2L * (4 + countBytes) + spacerOverheadBytes(header);
    for (StoredDimension dimension : header.dimensions) {
      bytes += header.bytesOf(dimension.name()) + countBytes;
    }
    return bytes;
  }

  /** Returns the length of a header whose spacer ends at {@code spacerEndBytes}. */
  static long spacedBytes(Header header, long spacerEndBytes) {
    return header.sizeBytes()
        + spacerOverheadBytes(header)
        + spacerEndBytes
        - spacerStartBytes(header);
  }

  /** As {@link #encode}, with the spacer as the first global attribute. */
  static byte[] encodeSpaced(Header header, Sections sections, long records, int spacerEndBytes) {
    var encoder = new HeaderEncoder(header, sections, spacedBytes(header, spacerEndBytes));
    encoder.start(records);
    encoder.list(Header.ATTRIBUTE_LIST, header.attributes.size() + 1);
    encoder.name(SPACER);
    encoder.out.putInt(NcType.BYTE.tag);
    encoder.count(spacerEndBytes - spacerStartBytes(header));
    encoder.out.position(spacerEndBytes);
    return encoder.finish();
  }

  /** numrecs = NON_NEG */
  static ByteBuffer recordCount(Version version, long records) {
    ByteBuffer word = ByteBuffer.allocate(version.countBytes());
    return version.countBytes() == 8 ? word.putLong(0, records) : word.putInt(0, (int) records);
  }

  private static long spacerOverheadBytes(Header header) {
    return header.bytesOf(SPACER) + 4 + header.version.countBytes();
  }

  /** magic = 'C' 'D' 'F' VERSION; dim = name dim_length */
  private void start(long records) {
    out.put(new byte[] {'C', 'D', 'F', (byte) header.version.number});
    count(records);
    list(Header.DIMENSION_LIST, header.dimensions.size());
    for (StoredDimension dimension : header.dimensions) {
      name(dimension.name());
      count(dimension.length);
    }
  }

  private byte[] finish() {
    attributes(header.attributes);
    list(Header.VARIABLE_LIST, header.variables.size());
    for (StoredVariable variable : header.variables) {
      variable(variable);
    }
    return out.array();
  }

  /** var = name nelems [dimid ...] vatt_list nc_type vsize begin */
  private void variable(StoredVariable variable) {
    name(variable.name());
    count(variable.axes.size());
    for (StoredDimension axis : variable.axes) {
      count(axis.id);
    }
    list(Header.ATTRIBUTE_LIST, variable.attributes.size());
    attributes(variable.attributes);
    out.putInt(variable.type.tag);
    boolean narrow = header.version.countBytes() == 4;
    count(narrow ? Math.min(variable.paddedBytes(), 0xFFFFFFFFL) : variable.paddedBytes());
    word(sections.begin(variable), header.version.offsetBytes());
  }

  /** attr = name nc_type nelems [values ...] */
  private void attributes(Map<String, ClassicAttribute> attributes) {
    for (ClassicAttribute attribute : attributes.values()) {
      name(attribute.name());
      out.putInt(attribute.type().tag);
      count(attribute.values().count());
      padded(attribute.type().encode(attribute.values()));
    }
  }

  /** list = ABSENT | tag nelems */
  private void list(int tag, int length) {
    out.putInt(length == 0 ? 0 : tag);
    count(length);
  }

  /** name = nelems namestring */
  private void name(Name name) {
    count(name.stored.length);
    padded(name.stored);
  }

  private void padded(byte[] bytes) {
    out.put(bytes).position(out.position() + (-bytes.length & 3));
  }

  private void count(long value) {
    word(value, header.version.countBytes());
  }

  private void word(long value, int widthBytes) {
    if (widthBytes == 8) {
      out.putLong(value);
    } else {
      out.putInt((int) value);
    }
  }
}
