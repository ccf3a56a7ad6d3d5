package io.hyperslab.tests.h5write;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.Gson;
import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.FileOptions;
import io.hyperslab.comm.Communicator;
import io.hyperslab.comm.Ranks;
import io.hyperslab.h5.Hdf5;
import io.hyperslab.pack.Datatype;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Encoding;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Node;
import io.hyperslab.schema.Numbers;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Values;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/**
 * A seeded history of definitions, writes, commits and reopenings. Every rank plays the same
 * history, writes its own part of each region, and keeps the naive twin of the whole file.
 */
final class RandomFile {
  private static final List<ValueType> TYPES = types();

  final Path path;
  final List<Expected> datasets = new ArrayList<>();
  final Map<String, Map<String, Attribute>> attributes = new LinkedHashMap<>();
  private final List<Group> groups = new ArrayList<>(List.of(Group.ROOT));
  private final Random random;
  private final Communicator world;
  private int names;

  private RandomFile(Path path, long seed, Communicator world) {
    this.path = path;
    this.world = world;
    random = new Random(seed * 7919);
  }

  private static List<ValueType> types() {
    var types = new ArrayList<ValueType>();
    for (Primitive primitive : Primitive.values()) {
      if (primitive != Primitive.CHAR && primitive != Primitive.BYTE) {
        types.add(ValueType.of(primitive));
      }
    }
    types.addAll(
        List.of(new ValueType.FixedString(5), new ValueType.VariableString(), Expected.RECORD));
    types.addAll(List.copyOf(types.subList(types.size() - 3, types.size())));
    return types;
  }

  /** Writes the file of a seed, on one to three ranks. */
  static RandomFile write(Path folder, int seed) throws IOException {
    var twins = new RandomFile[1 + seed % 3];
    Ranks.threads(twins.length)
        .run(world -> {
          twins[world.rank()] = new RandomFile(folder.resolve(seed + ".h5"), seed, world);
          twins[world.rank()].play();
        });
    return twins[0];
  }

  private void play() throws IOException {
    FileOptions options =
        FileOptions.defaults()
            .withHint("h5_alignment", pick(List.of("0", "0", "64", "4096")))
            .withHint("storage", pick(List.of("auto", "auto", "aggregated", "positional")));
    ArrayFile.create(world, path, Hdf5.FORMAT, definitions(), options).close();
    for (int session = 0; session < 3; session++) {
      try (ArrayFile file = ArrayFile.open(world, path, options.writable())) {
        for (int i = 0; i < 25; i++) {
          switch (random.nextInt(8)) {
            case 0, 1 -> file.define(definitions());
            case 2 -> file.commit();
            default -> write(file, pick(datasets));
          }
        }
        verify(file);
        world.barrier();
      }
    }
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private String name() {
    return pick(List.of("v", "é ", "long".repeat(70))) + names++;
  }

  private Schema definitions() throws IOException {
    Schema.Builder schema = Schema.builder();
    Group parent = pick(groups);
    for (int i = random.nextInt(4) == 0 ? random.nextInt(60) : 0; i > 0; i--) {
      groups.add(schema.group(parent.resolve(name())));
    }
    ValueType type = pick(TYPES);
    var axes = new ArrayList<Dimension>();
    long[] chunk = new long[random.nextInt(4)];
    for (int axis = 0; axis < chunk.length; axis++) {
      axes.add(
          random.nextInt(3) == 0
              ? Dimension.anonymousUnlimited()
              : Dimension.anonymous(1 + random.nextInt(12)));
      chunk[axis] = 1 + random.nextInt(5);
    }
    Encoding encoding = Encoding.defaults();
    encoding =
        chunk.length > 0 && random.nextInt(4) > 0 ? encoding.withChunk(Shape.of(chunk)) : encoding;
    if (random.nextBoolean()) {
      encoding = encoding.withDeflate(random.nextInt(4));
      encoding = random.nextBoolean() ? encoding.withShuffle() : encoding;
      encoding = random.nextBoolean() ? encoding.withFletcher32() : encoding;
    }
    Variable variable =
        schema.add(new Variable(pick(groups).resolve(name()), type, axes, encoding));
    int fill = random.nextBoolean() ? 0 : 100;
    if (fill != 0) {
      set(
          schema,
          variable,
          new Attribute(
              Attribute.FILL_VALUE, type, Shape.of(1), Expected.values(type, new int[] {fill})));
    }
    datasets.add(new Expected(variable, fill));
    Node owner =
        random.nextBoolean()
            ? pick(datasets).variable
            : pick(groups.subList(0, 1 + groups.size() / 20));
    for (int i = random.nextInt(3) == 0 ? random.nextInt(40) : 2; i > 0; i--) {
      ValueType kind = pick(TYPES);
      int most =
          random.nextInt(40) == 0 && kind.primitive().isPresent()
              ? 40_000
              : pick(List.of(4, 4, 4, 300));
      int[] codes = codes(1 + random.nextInt(most));
      set(
          schema,
          owner,
          new Attribute(
              "a" + random.nextInt(60),
              kind,
              Shape.of(codes.length),
              Expected.values(kind, codes)));
    }
    return schema.build();
  }

  private void set(Schema.Builder schema, Node owner, Attribute attribute) {
    schema.attribute(owner, attribute);
    attributes
        .computeIfAbsent(owner.path(), _ -> new LinkedHashMap<>())
        .put(attribute.name(), attribute);
  }

  private int[] codes(long count) {
    return random.ints(count, 1, 100).toArray();
  }

  private void write(ArrayFile file, Expected dataset) throws IOException {
    int rank = dataset.lengths.length;
    long[][] box = new long[3][rank];
    for (int axis = 0; axis < rank; axis++) {
      int room = (int) dataset.variable.dimensions().get(axis).fixedLength().orElse(14);
      box[0][axis] = random.nextBoolean() ? 0 : random.nextInt(room);
      box[2][axis] = random.nextInt(4) == 0 ? 1 + random.nextInt(3) : 1;
      int most = (int) Math.ceilDiv(room - box[0][axis], box[2][axis]);
      box[1][axis] = random.nextBoolean() ? most : 1 + random.nextInt(most);
    }
    int cut = random.nextInt(Math.max(1, rank));
    boolean scattered = random.nextBoolean();
    Region own = Shape.of().whole();
    int[] ownCodes = codes(1);
    if (rank == 0) {
      dataset.write(own, ownCodes);
    }
    for (int writer = 0; rank > 0 && writer < world.size(); writer++) {
      long[] start = box[0].clone();
      long[] counts = box[1].clone();
      long from = counts[cut] * writer / world.size();
      start[cut] += from * box[2][cut];
      counts[cut] = counts[cut] * (writer + 1) / world.size() - from;
      Region region = Region.of(start, counts).strided(box[2]);
      int[] codes = codes(region.elementCount());
      dataset.write(region, codes);
      own = writer == world.rank() ? region : own;
      ownCodes = writer == world.rank() ? codes : ownCodes;
    }
    Values values = Expected.values(dataset.variable.type(), ownCodes);
    if (scattered && values instanceof Numbers numbers) {
      Primitive type = numbers.primitive();
      var room = MemorySegment.ofArray(new long[2 * numbers.count() + 1]);
      Slab spread = Datatype.vector(numbers.count(), 1, 2, type).over(room, 0, 1);
      Slab.copy(Slab.of(numbers.bits()), spread);
      file.writeAll(dataset.variable, own, spread);
    } else {
      file.writeValues(dataset.variable, own, values);
    }
  }

  /** Requires that an open file equals the twin. */
  void verify(ArrayFile file) throws IOException {
    for (Expected dataset : datasets) {
      Variable variable = file.variable(dataset.variable.path());
      assertThat(variable.type()).isEqualTo(dataset.variable.type());
      assertThat(file.shape(variable))
          .as("%s in %s", variable, path)
          .isEqualTo(Shape.of(dataset.lengths));
      assertThat(file.readValues(variable, file.shape(variable).whole()))
          .as("%s (%s) in %s", variable, variable.encoding(), path)
          .isEqualTo(Expected.values(variable.type(), dataset.codes()));
    }
    for (var owner : attributes.entrySet()) {
      assertThat(file.attributes(file.find(owner.getKey()).orElseThrow()))
          .as("%s in %s", owner.getKey(), path)
          .containsExactlyElementsOf(owner.getValue().values());
    }
    for (Group group : groups) {
      assertThat(file.find(group.path())).contains(group);
    }
  }

  /** Returns the twin as JSON, for Python. */
  String json() {
    var arrays = new LinkedHashMap<String, Object>();
    for (Expected dataset : datasets) {
      arrays.put(dataset.variable.path(), List.of(dataset.lengths, dataset.codes(), dataset.fill));
    }
    var owners = new LinkedHashMap<String, Map<String, Object>>();
    attributes.forEach((owner, named) -> {
      owners.put(owner, new LinkedHashMap<>());
      named.forEach((name, attribute) -> owners.get(owner).put(name, codesOf(attribute.values())));
    });
    List<String> paths = groups.stream().map(Group::path).toList();
    return new Gson().toJson(Map.of("arrays", arrays, "attributes", owners, "groups", paths));
  }

  static long[] codesOf(Values values) {
    return switch (values) {
      case Numbers numbers -> numbers.toLongs();
      case Values.Texts texts ->
          texts.strings().stream().mapToLong(text -> Long.parseLong(text.substring(1))).toArray();
      default -> codesOf(((Values.Records) values).columns().get("n"));
    };
  }
}
