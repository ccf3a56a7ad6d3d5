package io.hyperslab.tests.release;

import static org.assertj.core.api.Assertions.assertThat;

import io.hyperslab.tests.support.Shared;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds the manual to the programs that {@link ExamplesTest} runs, and to the files it links. */
class ManualTest {
  private static final Pattern JAVA = Pattern.compile("```java\n(.*?)```", Pattern.DOTALL);
  private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)#]+)");

  private static List<Path> pages() throws IOException {
    Path root = Shared.project();
    try (Stream<Path> docs = Files.list(root.resolve("docs"))) {
      return Stream.concat(
              Stream.of(root.resolve("README.md"), root.resolve("CONTRIBUTING.md")),
              docs.filter(page -> page.toString().endsWith(".md")))
          .toList();
    }
  }

  @Test
  void javaIsAnExcerptOfAnExample() throws IOException {
    var programs = new ArrayList<String>();
    for (String name : ExamplesTest.names()) {
      programs.add(words(Files.readString(ExamplesTest.source(name))));
    }
    var blocks = new ArrayList<String>();
    for (Path page : pages()) {
      blocks.addAll(find(JAVA, page));
    }
    assertThat(blocks)
        .isNotEmpty()
        .filteredOn(block -> programs.stream().noneMatch(text -> text.contains(words(block))))
        .isEmpty();
  }

  @Test
  void linksLeadToFiles() throws IOException {
    var targets = new ArrayList<Path>();
    for (Path page : pages()) {
      find(LINK, page).forEach(link -> targets.add(page.resolveSibling(link)));
    }
    assertThat(targets).isNotEmpty().filteredOn(Files::notExists).isEmpty();
  }

  private static List<String> find(Pattern pattern, Path page) throws IOException {
    return pattern.matcher(Files.readString(page)).results().map(hit -> hit.group(1)).toList();
  }

  private static String words(String code) {
    return code.replaceAll("\\s+", "");
  }
}
