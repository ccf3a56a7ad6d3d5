package io.hyperslab.h5.part;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.comm.Communicator;
import io.hyperslab.internal.arrays.request.ArrayRequest;
import io.hyperslab.internal.arrays.request.FirstWrites;
import io.hyperslab.internal.ranks.vote.Agreement;
import io.hyperslab.pack.Datatype;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Encoding;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Link;
import io.hyperslab.schema.Numbers;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * One time step: its fields and its particles. Memory that is written must hold one primitive, such
 * as {@code Slab.of(floats)} or {@code FLOAT32.over(segment)}, which becomes the stored type. A
 * strided datatype picks one property out of an array of structures.
 */
public final class Step extends Attributed {
  private static final String FIELDS = "Block";

  private final long number;

  Step(ArrayFile file, Communicator ranks, Group group, long number) {
    super(file, ranks, group);
    this.number = number;
  }

  /** Returns the step's number. Local. */
  public long number() {
    return number;
  }

  /**
   * Writes a new field: a scalar with one component, or a vector with x, y and z. Each component
   * holds this rank's whole box, ghost zones included. Collective.
   */
  public Field writeField(String name, FieldLayout layout, Slab... components) throws IOException {
    var variables = new ArrayList<Variable>();
    FirstWrites.defineAndWrite(
        file,
        "writeField",
        writes -> {
          if (components.length == 0) {
            throw new IllegalArgumentException("the field '" + name + "' needs a component");
          }
          Schema.Builder schema = Schema.builder();
          Box own = layout.own();
          for (Slab component : components) {
            Primitive type = typeOf(component, name);
            if (component.sizeBytes() != own.cellCount() * type.sizeBytes()) {
              throw new IllegalArgumentException(
                  "the field '%s' has %s values, but the box %s has %s cells"
                      .formatted(
                          name, component.sizeBytes() / type.sizeBytes(), own, own.cellCount()));
            }
            String path = fieldPath(name) + "/" + variables.size();
            variables.add(
                schema.variable(path, type, layout.encoding(), layout.whole().region().shape()));
            for (Box box : layout.written()) {
              writes.add(
                  ArrayRequest.of(
                      variables.getLast(), box.region(), part(component, own, box), true));
            }
          }
          return schema.build();
        });
    return new Field(file, ranks, variables.getFirst().parent(), variables);
  }

  private static Slab part(Slab memory, Box own, Box box) {
    if (box.equals(own)) {
      return memory;
    }
    Primitive type = memory.primitive().orElseThrow();
    MemorySegment cells = memory.contiguous().orElseGet(() -> Numbers.of(memory).bits());
    return Datatype.subarray(type, own.region().shape(), box.within(own)).over(cells, 0, 1);
  }

  private static Primitive typeOf(Slab memory, String name) {
    return memory
        .primitive()
        .filter(type -> type != Primitive.BYTE)
        .orElseThrow(() ->
            new IllegalArgumentException(
                "the memory of '"
                    + name
                    + "' must hold one primitive, as FLOAT32.over(segment) does"));
  }

  private String fieldPath(String name) {
    return group.path() + "/" + FIELDS + "/" + checked(name);
  }

  /** Returns the fields' names. Local. */
  public List<String> fields() throws IOException {
    return file.find(group.resolve(FIELDS)).orElse(null) instanceof Group fields
        ? names(fields, Link.Kind.GROUP)
        : List.of();
  }

  /**
   * Returns a field that exists. Local.
   *
   * @throws IllegalArgumentException if the step has no such field
   */
  public Field field(String name) throws IOException {
    String path = fieldPath(name);
    Variable first = file.variable(path + "/0");
    if (first.rank() != 3) {
      throw new IllegalArgumentException(first + " is no 3-D field");
    }
    var components = new ArrayList<>(List.of(first));
    while (file.find(path + "/" + components.size()).orElse(null) instanceof Variable next) {
      components.add(next);
    }
    return new Field(file, ranks, first.parent(), components);
  }

  /**
   * Writes one property of every rank's particles, in rank order; a rank may have none. All
   * properties of a step have as many particles. Collective.
   */
  public void writeParticles(String name, Slab values) throws IOException {
    writeParticles(name, values, Encoding.defaults());
  }

  /**
   * Writes one property with chunks or filters. If the step has it already, it is overwritten, and
   * must have as many particles. Collective.
   */
  public void writeParticles(String name, Slab values, Encoding encoding) throws IOException {
    Primitive type =
        Agreement.compute(ranks, "writeParticles", () -> typeOf(values, checked(name)));
    Agreement.requireSame(ranks, "writeParticles", List.of(group.resolve(name)));
    long count = values.sizeBytes() / type.sizeBytes();
    long first = 0;
    long total = 0;
    int rank = 0;
    for (byte[] theirs : ranks.allGather(ByteBuffer.allocate(Long.BYTES).putLong(count).array())) {
      first = rank++ == ranks.rank() ? total : first;
      total += ByteBuffer.wrap(theirs).getLong();
    }
    if (name.equals(FIELDS)) {
      throw new IllegalArgumentException("the name 'Block' is kept for a step's fields");
    }
    if (file.find(group.resolve(name)).isEmpty()) {
      requireCountOfOthers(name, total);
      Schema.Builder schema = Schema.builder();
      schema.variable(group.resolve(name), type, encoding, Shape.of(total));
      file.define(schema.build());
    } else if (particleCount(name) != total) {
      throw new IllegalArgumentException(
          "'%s' already holds %s particles, not %s"
              .formatted(group.resolve(name), particleCount(name), total));
    }
    file.writeAll(property(name), Region.at(first).sized(count), values);
  }

  /** H5Part's readers take a step's count of particles from any one of its properties. */
  private void requireCountOfOthers(String name, long count) throws IOException {
    for (String other : particleProperties()) {
      if (file.variable(group.resolve(other)).rank() == 1) {
        if (particleCount(other) != count) {
          throw new IllegalArgumentException(
              "'%s' has %s particles, but '%s' in the same step has %s"
                  .formatted(group.resolve(name), count, other, particleCount(other)));
        }
        return;
      }
    }
  }

  /** Returns the names of the particles' properties. Local. */
  public List<String> particleProperties() throws IOException {
    return names(group, Link.Kind.VARIABLE);
  }

  /** Returns how many particles have a property, over all ranks. Local. */
  public long particleCount(String name) throws IOException {
    return file.shape(property(name)).length(0);
  }

  /** Returns this rank's particles when all ranks share them evenly, in rank order. Local. */
  public Region particleShare(String name) throws IOException {
    return Shape.of(particleCount(name)).block(Shape.of(ranks.size()), ranks.rank());
  }

  /** Reads a property of each rank's own range of particles, converting numbers. Collective. */
  public void readParticles(String name, Region particles, Slab target) throws IOException {
    file.readAll(
        Agreement.compute(ranks, "readParticles", () -> property(name)), particles, target);
  }

  private Variable property(String name) throws IOException {
    Variable variable = file.variable(group.resolve(checked(name)));
    if (variable.rank() != 1) {
      throw new IllegalArgumentException(variable + " is no property of particles");
    }
    return variable;
  }
}
