package io.hyperslab.tests.commit;

import static io.hyperslab.pack.Primitive.INT32;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.Batch;
import io.hyperslab.comm.Communicator;
import io.hyperslab.h5.Hdf5;
import io.hyperslab.h5.NetCdf4;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Encoding;
import io.hyperslab.schema.Format;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Node;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/**
 * Makes every kind of change that a commit makes atomic. Each rank has one, with the same seed. The
 * file's variables hold integers or strings, and the first has two axes, of which the first grows.
 */
final class RandomChanges {
  static final int ROW = 6;
  private static final Encoding CHUNKED = Encoding.defaults().withChunk(Shape.of(5, 4));

  private final Communicator world;
  private final Random random;
  private int names;

  RandomChanges(Communicator world, long seed) {
    this.world = world;
    random = new Random(seed);
  }

  static boolean isHdf5(Format format) {
    return format.equals(Hdf5.FORMAT) || format.equals(NetCdf4.FORMAT);
  }

  /** Returns what a new file starts with. */
  static Schema schema(Format format) {
    Schema.Builder schema = Schema.builder();
    Dimension time = schema.unlimited("time");
    Dimension x = schema.dimension("x", ROW);
    schema.variable("plain", INT32, isHdf5(format) ? CHUNKED : Encoding.defaults(), time, x);
    schema.variable("time", INT32, time);
    if (isHdf5(format)) {
      schema.variable("packed", INT32, CHUNKED.withDeflate(1).withShuffle(), time, x);
      schema.variable("grid", INT32, Encoding.defaults().withDeflate(1), x);
      schema.variable("log", new ValueType.VariableString(), time);
    }
    return schema.build();
  }

  /** Makes a few changes, which mostly include new records. */
  void make(ArrayFile file) throws IOException {
    for (int count = random.nextInt(4); count > 0; count--) {
      switch (random.nextInt(11)) {
        case 0, 1 -> addVariable(file);
        case 2, 3, 4 -> setAttributes(file);
        case 5, 6 -> rename(file);
        case 7, 8 -> delete(file);
        case 9 -> cut(file);
        default -> overwriteCompressed(file);
      }
    }
    if (random.nextInt(5) > 0) {
      append(file, 1 + random.nextInt(3));
    }
  }

  /** Adds records to every variable that can grow. */
  void append(ArrayFile file, int count) throws IOException {
    var regions = new ArrayList<Region>();
    List<Variable> growing = file.variables().stream().filter(RandomChanges::grows).toList();
    for (Variable variable : growing) {
      long at = file.shape(variable).length(0);
      regions.add(
          variable.rank() == 1 ? Region.at(at).sized(count) : Region.at(at, 0).sized(count, ROW));
    }
    for (int i = 0; i < growing.size(); i++) {
      write(file, growing.get(i), regions.get(i));
    }
  }

  private static boolean grows(Variable variable) {
    return variable.rank() > 0 && variable.dimensions().getFirst().isUnlimited();
  }

  /** Ranks share the last axis. */
  private void write(ArrayFile file, Variable variable, Region all) throws IOException {
    int last = all.rank() - 1;
    long from = all.count(last) * world.rank() / world.size();
    long count = all.count(last) * (world.rank() + 1) / world.size() - from;
    Region mine =
        last == 0
            ? Region.at(all.start(0) + from).sized(count)
            : Region.at(all.start(0), from).sized(all.count(0), count);
    var values = new Random(random.nextLong() + world.rank());
    if (variable.type() instanceof ValueType.VariableString) {
      String text = "line" + "s".repeat(values.nextInt(300));
      file.writeStrings(variable, mine, Collections.nCopies((int) count, text));
    } else {
      Batch batch = file.batch();
      batch.write(variable, mine, Slab.of(values.ints(mine.elementCount(), 1, 999).toArray()));
      batch.completeAll();
    }
  }

  private void addVariable(ArrayFile file) throws IOException {
    boolean hdf5 = isHdf5(file.format());
    List<Dimension> axes = file.variables().getFirst().dimensions();
    String name = (hdf5 && random.nextInt(3) == 0 ? "g" + random.nextInt(2) + "/v" : "v") + names++;
    Schema.Builder schema = Schema.builder();
    Encoding encoding = Encoding.defaults().withDeflate(hdf5 ? random.nextInt(2) : 0);
    boolean isFixed = random.nextInt(3) > 0;
    Dimension row = random.nextBoolean() ? axes.getLast() : schema.dimension("d" + names++, ROW);
    Variable variable =
        isFixed
            ? schema.variable(name, INT32, encoding, row)
            : schema.variable(name, INT32, hdf5 ? CHUNKED : encoding, axes.getFirst(), row);
    file.define(schema.attribute(variable, "units", "m").build());
    if (isFixed) {
      write(file, file.variable(name), Shape.of(ROW).whole());
    }
  }

  private void setAttributes(ArrayFile file) throws IOException {
    Node owner = random.nextBoolean() ? Group.ROOT : any(file.variables());
    for (int count = 1 + random.nextInt(5); count > 0; count--) {
      String name = "a" + random.nextInt(12);
      int length = 1 + random.nextInt(random.nextInt(12) == 0 ? 1500 : 30);
      file.define(
          owner,
          isHdf5(file.format()) && random.nextInt(3) == 0
              ? Attribute.of(name, List.of("s".repeat(length), "t"))
              : Attribute.of(name, random.ints(length).toArray()));
    }
  }

  private void rename(ArrayFile file) throws IOException {
    List<Dimension> dimensions = file.dimensions(Group.ROOT);
    List<Attribute> globals =
        file.attributes(Group.ROOT).stream().filter(a -> a.name().startsWith("a")).toList();
    int choice = random.nextInt(3);
    String name = "r" + names++ + "n".repeat(random.nextInt(6));
    if (choice == 0 && !dimensions.isEmpty()) {
      file.rename(any(dimensions), name);
    } else if (choice == 1 && !globals.isEmpty()) {
      file.renameAttribute(Group.ROOT, any(globals).name(), name);
    } else if (file.variables().size() > 1) {
      file.rename(any(file.variables().subList(1, file.variables().size())), name);
    }
  }

  private void delete(ArrayFile file) throws IOException {
    List<Variable> added =
        file.variables().stream().skip(1).filter(v -> v.name().matches("[vr][0-9].*")).toList();
    List<Attribute> globals = file.attributes(Group.ROOT);
    if (random.nextBoolean() && !globals.isEmpty()) {
      file.deleteAttribute(Group.ROOT, any(globals).name());
    } else if (!added.isEmpty()) {
      file.delete(any(added));
    }
  }

  private void cut(ArrayFile file) throws IOException {
    Variable first = file.variables().getFirst();
    long[] lengths = file.shape(first).lengths();
    lengths[0] = Math.max(0, lengths[0] - 1 - random.nextInt(7));
    file.truncate(first, Shape.of(lengths));
  }

  /** A whole compressed chunk is never written in place. */
  private void overwriteCompressed(ArrayFile file) throws IOException {
    for (Variable variable : file.variables()) {
      if (!grows(variable) && variable.encoding().deflateLevel().isPresent()) {
        write(file, variable, Shape.of(ROW).whole());
      }
    }
  }

  private <T> T any(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
