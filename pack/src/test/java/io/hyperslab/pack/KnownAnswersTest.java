package io.hyperslab.pack;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Datatypes on which MPICH, Open MPI and the MPI standard agree. */
@Tag("reference")
class KnownAnswersTest {
  @ParameterizedTest
  @EnumSource
  void everyCaseHolds(Tier tier, @TempDir Path folder) throws IOException {
    String shared = System.getenv("HYPERSLAB_SHARED");
    assertThat(shared).as("HYPERSLAB_SHARED, the folder with cases/").isNotBlank();
    List<String> lines = Files.readAllLines(Path.of(shared, "cases", "datatypes.jsonl"));
    assertThat(lines).hasSizeGreaterThan(500);
    try (var memories = new Memories(folder)) {
      Random random = new Random(1);
      for (String line : lines) {
        JsonObject known = JsonParser.parseString(line).getAsJsonObject();
        try {
          tier.run(() -> check(known, new Twin(memories), random));
        } catch (AssertionError | RuntimeException e) {
          throw new AssertionError(known.get("type").toString(), e);
        }
      }
    }
  }

  private static void check(JsonObject known, Twin twin, Random random) {
    Datatype type = type(known.get("type"));
    assertThat(type.sizeBytes()).isEqualTo(known.get("size").getAsLong());
    assertThat(type.lowerBoundBytes()).isEqualTo(known.get("lb").getAsLong());
    assertThat(type.extentBytes()).isEqualTo(known.get("extent").getAsLong());
    assertThat(type.trueLowerBoundBytes()).isEqualTo(known.get("true_lb").getAsLong());
    assertThat(type.trueExtentBytes()).isEqualTo(known.get("true_extent").getAsLong());

    long count = known.get("count").getAsLong();
    List<long[]> runs = new ArrayList<>();
    type.forEachRun(
        count, 0, type.packedSizeBytes(count), (at, length) -> runs.add(new long[] {at, length}));
    List<long[]> expected =
        known.getAsJsonArray("runs").asList().stream().map(KnownAnswersTest::longs).toList();
    assertThat(runs).containsExactlyElementsOf(expected);

    List<Walk.Element> bytes = new ArrayList<>();
    expected.forEach(run -> bytes.add(new Walk.Element(run[0], (int) run[1])));
    twin.packAndUnpack(type, count, new Walk(type, bytes), Twin.NATIVE, random);
  }

  private static Datatype type(JsonElement json) {
    if (!json.isJsonArray()) {
      String name = json.getAsString();
      return Primitive.valueOf((name.startsWith("f") ? "FLOAT" : "INT") + name.substring(1));
    }
    JsonArray call = json.getAsJsonArray();
    String constructor = call.get(0).getAsString();
    JsonElement a = call.get(1);
    JsonElement b = call.get(2);
    if (constructor.equals("struct")) {
      var fields = call.get(3).getAsJsonArray().asList().stream().map(KnownAnswersTest::type);
      return Datatype.struct(longs(a), longs(b), fields.toArray(Datatype[]::new));
    }
    Datatype inner = type(call.get(call.size() - 1));
    return switch (constructor) {
      case "contiguous" -> Datatype.contiguous(a.getAsLong(), inner);
      case "vector" ->
          Datatype.vector(a.getAsLong(), b.getAsLong(), call.get(3).getAsLong(), inner);
      case "hvector" ->
          Datatype.hvector(a.getAsLong(), b.getAsLong(), call.get(3).getAsLong(), inner);
      case "indexed" -> Datatype.indexed(longs(a), longs(b), inner);
      case "hindexed" -> Datatype.hindexed(longs(a), longs(b), inner);
      case "indexed_block" -> Datatype.indexedBlock(a.getAsLong(), longs(b), inner);
      case "hindexed_block" -> Datatype.hindexedBlock(a.getAsLong(), longs(b), inner);
      case "resized" -> Datatype.resized(a.getAsLong(), b.getAsLong(), inner);
      case "subarray" ->
          Datatype.subarray(
              inner,
              Shape.of(longs(a)),
              Region.of(longs(call.get(3)), longs(b)),
              order(call.get(4)));
      case "darray" ->
          Datatype.darray(
              a.getAsInt(),
              b.getAsInt(),
              Shape.of(longs(call.get(3))),
              call.get(4).getAsJsonArray().asList().stream()
                  .map(name -> Distribution.valueOf(name.getAsString().toUpperCase(Locale.ROOT)))
                  .toArray(Distribution[]::new),
              longs(call.get(5)),
              Shape.of(longs(call.get(6))),
              order(call.get(7)),
              inner);
      default -> throw new AssertionError("unknown constructor " + constructor);
    };
  }

  private static Order order(JsonElement json) {
    return json.getAsString().equals("C") ? Order.C : Order.FORTRAN;
  }

  private static long[] longs(JsonElement json) {
    return json.getAsJsonArray().asList().stream().mapToLong(JsonElement::getAsLong).toArray();
  }
}
