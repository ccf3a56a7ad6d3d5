package io.hyperslab.tools;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.internal.arrays.chunk.ChunkWalk;
import io.hyperslab.internal.text.CdlText;
import io.hyperslab.pack.Datatype;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Numbers;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Values;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Prints one variable's values, a block at a time, with a line for each row. */
final class CdlData {
  private static final long POINTED_TO_BYTES = 256;

  private final ArrayFile file;
  private final Variable variable;
  private final CdlOutput out;
  private final CdlValues spelling;
  private final Shape shape;
  private final long rowLength;

  /** The elements in each pair of braces, which mark unlimited axes other than the first. */
  private final List<Long> braced = new ArrayList<>();

  private String name = "";
  private long position;
  private long heldNuls;

  CdlData(
      ArrayFile file, Variable variable, List<Dimension> axes, CdlValues spelling, CdlOutput out)
      throws IOException {
    this.file = file;
    this.variable = variable;
    this.spelling = spelling;
    this.out = out;
    shape = file.shape(variable);
    rowLength = shape.rank() == 0 ? 1 : shape.length(shape.rank() - 1);
    long elements = 1;
    for (int axis = shape.rank() - 1; axis > 0; axis--) {
      elements *= shape.length(axis);
      if (axes.get(axis).isUnlimited()) {
        braced.add(elements);
      }
    }
  }

  void print(String escapedName) throws IOException {
    name = escapedName;
    ValueType type = variable.type();
    Values fill = type.equals(ValueType.of(Primitive.CHAR)) ? null : fillValue();
    if (type.primitive().isPresent()) {
      Bands.read(file, variable, Bands.BLOCK_BYTES, piece -> printBlock(Numbers.of(piece), fill));
      return;
    }
    long elementBytes = type.datatype().map(Datatype::sizeBytes).orElse(POINTED_TO_BYTES);
    // Other types come as objects on the heap, which take several times their stored size.
    long mostBytes = Math.clamp(Runtime.getRuntime().maxMemory() / 64, Bands.BLOCK_BYTES, 32 << 20);
    Shape band = Bands.band(shape, variable, Math.max(1, elementBytes), mostBytes);
    for (var bands = new ChunkWalk(shape.whole(), band); bands.next(); ) {
      printBlock(file.readValues(variable, bands.inRegion()), fill);
    }
  }

  private void printBlock(Values values, @Nullable Values fill) throws IOException {
    if (position == 0) {
      printName();
    }
    if (variable.type().equals(ValueType.of(Primitive.CHAR))) {
      printCharacters(((Numbers) values).bits().toArray(JAVA_BYTE));
    } else {
      printElements(values, CdlValues.count(variable.type(), values), fill);
    }
  }

  private void printName() throws IOException {
    out.raw("\n");
    out.start(" " + name + (shape.rank() > 1 ? " =\n  " : " = "));
    out.setColumn(shape.rank() > 1 ? 2 : variable.name().getBytes(UTF_8).length + 4);
  }

  private void printElements(Values values, int count, @Nullable Values fill) throws IOException {
    String fillText = fill == null ? null : spelling.element(variable.type(), fill, 0);
    for (int i = 0; i < count; i++) {
      String text = spelling.element(variable.type(), values, i);
      if (text.equals(fillText) && !differsUnseen(values, i, fill)) {
        text = "_";
      }
      if (position % rowLength == 0) {
        startRow();
      }
      if (++position % rowLength == 0) {
        endRow(text);
      } else {
        out.item(text + ", ");
      }
    }
  }

  /** Two numbers can differ beyond the digits that are printed. */
  private static boolean differsUnseen(Values values, int index, @Nullable Values fill) {
    return values instanceof Numbers numbers
        && fill instanceof Numbers marker
        && marker.count() == 1
        && (Double.compare(numbers.getDouble(index), marker.getDouble(0)) != 0
            || numbers.getLong(index) != marker.getLong(0));
  }

  private void printCharacters(byte[] bytes) throws IOException {
    var text = new StringBuilder();
    for (byte next : bytes) {
      if (position % rowLength == 0) {
        startRow();
        out.raw("\"");
        heldNuls = 0;
      }
      if (next == 0) {
        heldNuls++;
      } else {
        for (; heldNuls > 0; heldNuls--) {
          out.raw("\\000");
        }
        text.setLength(0);
        CdlText.escapeByte(next, text);
        // With several rows, ncgen would pad each piece of a broken string to a row of its own.
        out.raw(next == '\n' && shape.rank() == 1 ? text.append("\",\n    \"") : text);
      }
      if (++position % rowLength == 0) {
        out.raw("\"");
        endRow("");
      }
    }
  }

  private void startRow() throws IOException {
    out.item("{".repeat(bracesHere()));
  }

  private void endRow(String last) throws IOException {
    out.item(last + "}".repeat(bracesHere()));
    out.raw(position == shape.elementCount() ? " ;\n" : ",\n  ");
    out.setColumn(2);
  }

  private int bracesHere() {
    int count = 0;
    for (long elements : braced) {
      count += position % elements == 0 ? 1 : 0;
    }
    return count;
  }

  /** Returns the value that CDL's underscore stands for in this variable, if it has one. */
  private @Nullable Values fillValue() throws IOException {
    Attribute declared = file.attribute(variable, Attribute.FILL_VALUE).orElse(null);
    if (declared != null) {
      boolean usable =
          declared.type().equals(variable.type()) && declared.shape().elementCount() == 1;
      return usable ? declared.values() : null;
    }
    // Bytes have no value to spare, and HDF5's own fill value is not in the CDL.
    boolean hasDefault =
        variable.type() instanceof ValueType.VariableString
            || (variable.type() instanceof ValueType.Atomic(Primitive stored)
                && stored.sizeBytes() > 1);
    boolean isNetCdf = !file.format().id().equals("hdf5");
    return hasDefault && isNetCdf ? file.fillValue(variable).orElse(null) : null;
  }
}
