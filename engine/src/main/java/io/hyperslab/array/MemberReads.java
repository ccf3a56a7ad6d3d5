package io.hyperslab.array;

import io.hyperslab.internal.arrays.chunk.Boxes;
import io.hyperslab.internal.arrays.chunk.ChunkWalk;
import io.hyperslab.internal.arrays.format.Columns;
import io.hyperslab.internal.arrays.format.ReadLimits;
import io.hyperslab.internal.arrays.format.TileMap;
import io.hyperslab.internal.arrays.request.ArrayRequest;
import io.hyperslab.internal.arrays.span.Mosaic;
import io.hyperslab.internal.text.NearestNames;
import io.hyperslab.pack.Datatype;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Values;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Reads one member of compounds, a band of elements at a time. */
final class MemberReads {
  private static final int BAND_BYTES = 4 << 20;

  private MemberReads() {}

  /** Reads a region that lies within the variable. The caller is inside the session. */
  static Values read(Session session, Variable variable, Region region, List<String> member)
      throws IOException {
    ValueType type = type(variable, member);
    long sizeBytes =
        region.elementCount() * type.datatype().map(Datatype::sizeBytes).orElse((long) Long.BYTES);
    if (sizeBytes > ReadLimits.HEAP_BYTES) {
      throw ReadLimits.tooLarge(
          session.disk().path() + ": reading " + member + " of '" + variable.path() + "'",
          sizeBytes);
    }
    int elementBytes = session.container().tiles(variable).element().sizeBytes();
    var parts = new ArrayList<Values>();
    if (region.isEmpty()) {
      parts.add(band(session, variable, region, member, type));
    } else {
      Shape band = Boxes.stretch(region.shape(), Math.max(1, BAND_BYTES / elementBytes));
      for (var walk = new ChunkWalk(region.shape().whole(), band); walk.next(); ) {
        parts.add(band(session, variable, Boxes.part(region, walk.inRegion()), member, type));
      }
    }
    return parts.size() == 1 ? parts.getFirst() : Columns.joined(parts);
  }

  private static Values band(
      Session session, Variable variable, Region band, List<String> member, ValueType type)
      throws IOException {
    TileMap tiles = session.container().tiles(variable);
    Values column;
    if (tiles instanceof Mosaic mosaic) {
      column = Columns.of(mosaic.readValues(band), member);
    } else {
      int count = (int) band.elementCount();
      int elementBytes = tiles.element().sizeBytes();
      byte[] stored = new byte[count * elementBytes];
      session
          .requests()
          .run(
              false,
              false,
              () -> ArrayRequest.stored(variable, band, elementBytes, Slab.of(stored)));
      column = session.container().decode(variable, member, stored, count);
    }
    int width = Strings.rowWidth(type);
    return width > 1 && column instanceof Values.Texts characters
        ? rows(characters, width)
        : column;
  }

  /** Each character has come as a string, which is empty for a NUL. */
  private static Values rows(Values.Texts characters, int width) {
    byte[] bytes = new byte[characters.strings().size()];
    for (int i = 0; i < bytes.length; i++) {
      byte[] one = characters.bytes(i);
      bytes[i] = one.length == 0 ? 0 : one[0];
    }
    return new Values.Texts(Strings.split(bytes, Shape.of(bytes.length / width, width).whole()));
  }

  private static ValueType type(Variable variable, List<String> member) {
    ValueType type = variable.type();
    for (String name : member) {
      List<ValueType.Member> members =
          type instanceof ValueType.Compound compound ? compound.members() : List.of();
      List<String> names = members.stream().map(ValueType.Member::name).toList();
      if (!names.contains(name)) {
        throw new IllegalArgumentException(
            "variable '%s' has no member '%s'%s"
                .formatted(
                    variable.path(),
                    name,
                    members.isEmpty()
                        ? ": " + type + " is no compound"
                        : NearestNames.hint(name, names)));
      }
      type = members.get(names.indexOf(name)).type();
    }
    return type;
  }
}
