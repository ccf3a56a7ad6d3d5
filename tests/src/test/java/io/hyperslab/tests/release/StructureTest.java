package io.hyperslab.tests.release;

import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.hyperslab.tests.support.Shared;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Rules on the shape of the code. */
class StructureTest {
  private static final List<String> LIBRARIES =
      List.of("pack", "engine", "transport-aeron", "format-cdf5", "format-h5", "store-s3");
  private static final Pattern EXPORT = Pattern.compile("exports ([\\w.]+);");
  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(location -> !location.matches(Pattern.compile(".*/test-classes/.*")))
          .importPackages("io.hyperslab");

  @Test
  void noPackagesDependOnEachOtherInACircle() {
    slices().matching("io.(**)").should().beFreeOfCycles().check(CLASSES);
  }

  @Test
  void publicSignaturesNameOnlyExportedTypes() throws IOException {
    Set<String> exported = exportedPackages();
    List<JavaMember> api =
        CLASSES.stream()
            .filter(type -> isVisible(type, exported))
            .flatMap(type -> type.getMembers().stream())
            .filter(member -> member.getModifiers().contains(JavaModifier.PUBLIC))
            .toList();
    assertThat(api)
        .hasSizeGreaterThan(300)
        .filteredOn(member ->
            member.getAllInvolvedRawTypes().stream()
                .anyMatch(type ->
                    !type.isPrimitive()
                        && !type.getPackageName().startsWith("java.")
                        && !type.getPackageName().equals("software.amazon.awssdk.services.s3")
                        && !isVisible(type, exported)))
        .isEmpty();
  }

  /** What is exported binds every later release, so a new type is added to the list on purpose. */
  @Test
  void onlyTheListedTypesAreExported() throws IOException {
    Set<String> exported = exportedPackages();
    assertThat(CLASSES)
        .filteredOn(type -> isVisible(type, exported) && isOfALibrary(type))
        .map(JavaClass::getName)
        .containsExactlyInAnyOrderElementsOf(
            Files.readAllLines(Shared.project().resolve(".ci/exported-types")));
  }

  /** Tests keep some of their own classes in the libraries' packages. */
  private static boolean isOfALibrary(JavaClass type) {
    String source = "/src/main/java/" + type.getName().replaceFirst("\\$.*", "").replace('.', '/');
    return LIBRARIES.stream()
        .anyMatch(module -> Files.exists(Shared.project().resolve(module + source + ".java")));
  }

  private static boolean isVisible(JavaClass type, Set<String> exported) {
    return exported.contains(type.getPackageName())
        && type.getModifiers().contains(JavaModifier.PUBLIC)
        && type.getEnclosingClass().map(outer -> isVisible(outer, exported)).orElse(true);
  }

  private static Set<String> exportedPackages() throws IOException {
    var packages = new HashSet<String>();
    for (String module : LIBRARIES) {
      Path descriptor = Shared.project().resolve(module + "/src/main/java/module-info.java");
      EXPORT
          .matcher(Files.readString(descriptor))
          .results()
          .forEach(hit -> packages.add(hit.group(1)));
    }
    return packages;
  }
}
