package io.hyperslab.bench.history;

import io.hyperslab.HyperslabException;
import io.hyperslab.array.ArrayFile;
import io.hyperslab.comm.Communicator;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Encoding;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * What a model writes, and which cells this rank holds.
 *
 * @param template the history file's definitions
 * @param maps the model's decompositions
 */
record ModelCase(Schema template, List<CellMap> maps) {
  private static final List<Primitive> WRITTEN_TYPES =
      List.of(Primitive.INT32, Primitive.FLOAT32, Primitive.FLOAT64);

  /** Reads the maps D1, D2 and so on from one file, and the template from another. Collective. */
  static ModelCase read(Communicator world, Path mapFile, Path templateFile) throws IOException {
    List<CellMap> maps = new ArrayList<>();
    try (ArrayFile file = ArrayFile.open(world, mapFile)) {
      while (file.find("D" + (maps.size() + 1) + ".nreqs").isPresent()) {
        maps.add(CellMap.read(world, file, "D" + (maps.size() + 1)));
      }
    }
    if (maps.isEmpty()) {
      throw new HyperslabException(mapFile + " holds no maps: it has no variable D1.nreqs");
    }
    ModelCase model;
    try (ArrayFile file = ArrayFile.open(world, templateFile)) {
      model = new ModelCase(file.schema(), maps);
    }
    if (!model.template.groups().isEmpty()) {
      throw new HyperslabException(templateFile + " has groups, which a template cannot have");
    }
    if (model.template.variables().stream().allMatch(each -> model.mapOf(each).isEmpty())) {
      throw new HyperslabException(
          "no int, float or double variable of %s has the shape of a map of %s: %s"
              .formatted(templateFile, mapFile, maps.stream().map(CellMap::shape).toList()));
    }
    return model;
  }

  static boolean hasRecords(Variable variable) {
    return variable.rank() > 0 && variable.dimensions().getFirst().isUnlimited();
  }

  /** Returns the first map with the shape of a variable, less its record axis. */
  Optional<CellMap> mapOf(Variable variable) {
    if (variable.type().primitive().filter(WRITTEN_TYPES::contains).isEmpty()) {
      return Optional.empty();
    }
    int skipped = hasRecords(variable) ? 1 : 0;
    long[] lengths = new long[variable.rank() - skipped];
    for (int axis = 0; axis < lengths.length; axis++) {
      lengths[axis] = variable.dimensions().get(axis + skipped).fixedLength().orElse(0);
    }
    Shape shape = Shape.of(lengths);
    for (CellMap map : maps) {
      if (map.shape().equals(shape)) {
        return Optional.of(map);
      }
    }
    return Optional.empty();
  }

  /** Defines the file a name at a time, as a model does for each file that it writes. */
  Schema define(int deflateLevel) {
    Encoding packed = Encoding.defaults().withDeflate(deflateLevel);
    Schema.Builder schema = Schema.builder();
    for (Dimension dimension : template.dimensions()) {
      schema.add(dimension);
    }
    for (Attribute attribute : template.attributes(Group.ROOT)) {
      schema.attribute(Group.ROOT, attribute);
    }
    for (Variable like : template.variables()) {
      Encoding encoding = like.rank() == 0 ? Encoding.defaults() : packed;
      Variable variable =
          schema.add(new Variable(like.path(), like.type(), like.dimensions(), encoding));
      for (Attribute attribute : template.attributes(like)) {
        schema.attribute(variable, attribute);
      }
    }
    return schema.build();
  }
}
