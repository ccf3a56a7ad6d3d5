package io.hyperslab.aeron.launch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ShadowingTest {
  @TempDir Path folder;

  private String jar(String jarName, String name, String text) throws IOException {
    Path jar = folder.resolve(jarName);
    Files.createDirectories(jar.getParent());
    try (var out = new ZipOutputStream(Files.newOutputStream(jar))) {
      out.putNextEntry(new ZipEntry(name));
      out.write(text.getBytes(UTF_8));
    }
    return jar.toString();
  }

  @ParameterizedTest
  @CsvSource({
    "a/B.class, a/B.class, theirs, true",
    "a/B.class, a/B.class, ours, false",
    "a/B.class, a/C.class, theirs, false",
    "a.properties, a.properties, theirs, true",
    "module-info.class, module-info.class, theirs, false",
    "META-INF/LICENSE, META-INF/LICENSE, theirs, false",
    "META-INF/services/a.B, META-INF/services/a.B, theirs, true",
    "META-INF/services/io.hyperslab.B, META-INF/services/io.hyperslab.B, theirs, false",
  })
  void anotherVersionIsFoundInEveryKindOfEntry(
      String ownName, String name, String text, boolean shadows) throws IOException {
    String own = jar("own.jar", ownName, "ours");
    Path file = folder.resolve("classes").resolve(name);
    Files.createDirectories(file.getParent());
    Files.writeString(file, text);
    for (String entry :
        new String[] {
          jar("lib/user.jar", name, text),
          folder.resolve("classes").toString(),
          folder.resolve("lib") + "/*",
          jar("thin.jar", "META-INF/MANIFEST.MF", "Class-Path: thin.jar none.jar lib/user.jar\n")
        }) {
      String path = "missing" + File.pathSeparator + entry;
      assertThat(Shadowing.between(path, own)).as(entry).isEqualTo(shadows);
    }
  }

  @Test
  void anUnreadableJarKeepsItsPlace() throws IOException {
    Path broken = Files.writeString(folder.resolve("broken.jar"), "no zip");
    assertThat(Shadowing.between(broken.toString(), jar("own.jar", "a", "b"))).isTrue();
  }
}
