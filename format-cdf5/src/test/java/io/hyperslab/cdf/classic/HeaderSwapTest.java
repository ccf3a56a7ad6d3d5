package io.hyperslab.cdf.classic;

import static io.hyperslab.pack.Primitive.INT16;
import static org.assertj.core.api.Assertions.assertThat;

import io.hyperslab.hint.Hints;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Stops a header's replacement at every sector of every write, as a power loss could. */
class HeaderSwapTest {
  private static final Path PATH = Path.of("swap.nc");
  private static final int SECTOR = HeaderSwap.SECTOR_BYTES;

  @ParameterizedTest
  @EnumSource
  void everyInterruptionLeavesTheOldHeaderOrTheNew(Version version) throws IOException {
    var random = new Random(version.number);
    int inOneSector = 0;
    int detours = 0;
    int pastManyDimensions = 0;
    for (int round = 0; round < 120; round++) {
      var header = new Header(version);
      define(header, "old", 1 + random.nextInt(40), random);
      int dimensions = random.nextBoolean() ? 0 : 50 + random.nextInt(100);
      for (int i = 0; i < dimensions; i++) {
        var schema = Schema.builder();
        schema.dimension("d" + i, 1);
        new HeaderAddition(header, true).apply(PATH, schema.build());
      }
      Spacing spacing = Spacing.of(Hints.none());
      long dataStart = spacing.dataStartBytes(header.sizeBytes() + 2048);
      byte[] old = HeaderEncoder.encode(header, spacing.arrange(header, dataStart, 0), 0);
      change(header, random);
      Sections sections = spacing.arrange(header, dataStart, 0);
      int records = random.nextInt(2) * 300;
      byte[] next = HeaderEncoder.encode(header, sections, records);

      List<HeaderSwap.Patch> patches =
          HeaderSwap.plan(old, next, header, sections, records, true).orElse(null);
      if (patches == null) {
        assertThat(dimensions).as("dimensions, where no way was found").isPositive();
        continue;
      }
      byte[] file = Arrays.copyOf(old, (int) dataStart);
      for (HeaderSwap.Patch patch : patches) {
        // After a power cut any sector of a write may have landed, so try them in any order.
        for (int sector : shuffledSectors(patch, random)) {
          int from = (int) Math.max(patch.offsetBytes(), (long) sector * SECTOR);
          int to =
              (int)
                  Math.min(patch.offsetBytes() + patch.bytes().remaining(), (sector + 1L) * SECTOR);
          patch.bytes().get(from - (int) patch.offsetBytes(), file, from, to - from);
          byte[] seen = understood(file);
          assertThat(Arrays.equals(seen, old) || Arrays.equals(seen, next))
              .as("round %s", round)
              .isTrue();
        }
      }
      assertThat(file).isEqualTo(Arrays.copyOf(next, file.length));
      detours += patches.size() > 3 ? 1 : 0;
      pastManyDimensions += patches.size() == 6 ? 1 : 0;
      inOneSector += patches.size() <= 2 ? 1 : 0;
    }
    assertThat(List.of(detours, inOneSector, pastManyDimensions)).allMatch(count -> count > 5);
  }

  private static List<Integer> shuffledSectors(HeaderSwap.Patch patch, Random random) {
    int last = (int) (patch.offsetBytes() + patch.bytes().remaining() - 1) / SECTOR;
    var sectors = new ArrayList<Integer>();
    IntStream.rangeClosed((int) patch.offsetBytes() / SECTOR, last).forEach(sectors::add);
    Collections.shuffle(sectors, random);
    return sectors;
  }

  private static byte[] understood(byte[] file) throws IOException {
    HeaderParser.Parsed parsed = HeaderParser.parse(HeaderInput.of(PATH, file));
    return HeaderEncoder.encode(parsed.header(), parsed.sections(), parsed.records());
  }

  private static void change(Header header, Random random) throws IOException {
    StoredVariable some = header.variables.get(random.nextInt(header.variables.size()));
    switch (random.nextInt(5)) {
      case 0 -> define(header, "new", 1 + random.nextInt(5), random);
      case 1 -> header.rename(some, Name.of("r".repeat(1 + random.nextInt(40))));
      case 2 -> header.rename(header.dimensions.getFirst(), Name.of("longer_than_before"));
      case 3 -> header.rename(some, Name.of(some.name().text.toUpperCase(Locale.ROOT)));
      default ->
          new HeaderAddition(header, true)
              .apply(PATH, Schema.builder().attribute(some.variable(), "note", "").build());
    }
  }

  private static void define(Header header, String prefix, int count, Random random)
      throws IOException {
    var schema = Schema.builder();
    Dimension x = schema.dimension(prefix, 3);
    for (int i = 0; i < count; i++) {
      Variable variable = schema.variable(prefix + i, INT16, x);
      schema.attribute(variable, "note", "n".repeat(random.nextInt(80)));
    }
    new HeaderAddition(header, true).apply(PATH, schema.build());
  }
}
