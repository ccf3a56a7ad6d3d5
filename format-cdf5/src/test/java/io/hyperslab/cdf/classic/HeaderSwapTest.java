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
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Stops a header's replacement at every page of every write, as a kill could. */
class HeaderSwapTest {
  private static final Path PATH = Path.of("swap.nc");
  private static final int PAGE = HeaderSwap.PAGE_BYTES;

  @ParameterizedTest
  @EnumSource
  void everyInterruptionLeavesTheOldHeaderOrTheNew(Version version) throws IOException {
    var random = new Random(version.number);
    int inOnePage = 0;
    int detours = 0;
    for (int round = 0; round < 60; round++) {
      var header = new Header(version);
      define(header, "old", 1 + random.nextInt(200), random);
      Spacing spacing = Spacing.of(Hints.none());
      long dataStart = spacing.dataStartBytes(header.sizeBytes() + 2048);
      byte[] old = HeaderEncoder.encode(header, spacing.arrange(header, dataStart, 0), 0);
      change(header, random);
      Sections sections = spacing.arrange(header, dataStart, 0);
      byte[] next = HeaderEncoder.encode(header, sections, 0);

      List<HeaderSwap.Patch> patches =
          HeaderSwap.plan(old, next, header, sections, 0).orElseThrow();
      byte[] file = Arrays.copyOf(old, (int) dataStart);
      for (HeaderSwap.Patch patch : patches) {
        // After a power cut any page of a write may have landed, so try them in any order.
        for (int page : shuffledPages(patch, random)) {
          int from = (int) Math.max(patch.offsetBytes(), (long) page * PAGE);
          int to =
              (int) Math.min(patch.offsetBytes() + patch.bytes().remaining(), (page + 1L) * PAGE);
          patch.bytes().get(from - (int) patch.offsetBytes(), file, from, to - from);
          byte[] seen = understood(file);
          assertThat(Arrays.equals(seen, old) || Arrays.equals(seen, next))
              .as("round %s", round)
              .isTrue();
        }
      }
      assertThat(file).isEqualTo(Arrays.copyOf(next, file.length));
      detours += patches.size() > 3 ? 1 : 0;
      inOnePage += patches.size() <= 2 ? 1 : 0;
    }
    assertThat(List.of(detours, inOnePage)).allMatch(count -> count > 5);
  }

  private static List<Integer> shuffledPages(HeaderSwap.Patch patch, Random random) {
    int last = (int) (patch.offsetBytes() + patch.bytes().remaining() - 1) / PAGE;
    var pages = new ArrayList<Integer>();
    IntStream.rangeClosed((int) patch.offsetBytes() / PAGE, last).forEach(pages::add);
    Collections.shuffle(pages, random);
    return pages;
  }

  private static byte[] understood(byte[] file) throws IOException {
    HeaderParser.Parsed parsed = HeaderParser.parse(HeaderInput.of(PATH, file));
    return HeaderEncoder.encode(parsed.header(), parsed.sections(), parsed.records());
  }

  private static void change(Header header, Random random) throws IOException {
    StoredVariable some = header.variables.get(random.nextInt(header.variables.size()));
    switch (random.nextInt(4)) {
      case 0 -> define(header, "new", 1 + random.nextInt(5), random);
      case 1 -> header.rename(some, Name.of("r".repeat(1 + random.nextInt(40))));
      case 2 -> header.rename(header.dimensions.getFirst(), Name.of("longer_than_before"));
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
