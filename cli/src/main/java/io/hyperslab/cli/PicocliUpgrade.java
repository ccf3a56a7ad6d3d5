package io.hyperslab.cli;

import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassFileVersion;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeTransform;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/**
 * Copies picocli's classes with stack maps added. They are compiled for Java 5, and an
 * ahead-of-time cache holds neither such a class nor any that extends it.
 */
final class PicocliUpgrade {
  private PicocliUpgrade() {}

  /** Takes picocli's jar, which is on the class path too, and the jar to write. */
  public static void main(String[] args) throws IOException {
    ClassFile format = ClassFile.of(ClassFile.StackMapsOption.GENERATE_STACK_MAPS);
    ClassTransform upgrade =
        ClassTransform.transformingMethodBodies(CodeTransform.ACCEPT_ALL)
            .andThen((type, part) ->
                type.with(
                    part instanceof ClassFileVersion
                        ? ClassFileVersion.of(ClassFile.JAVA_8_VERSION, 0)
                        : part));
    try (var source = new ZipFile(args[0]);
        var target = new ZipOutputStream(Files.newOutputStream(Path.of(args[1])))) {
      for (ZipEntry entry : Collections.list(source.entries())) {
        if (entry.getName().matches("picocli/.*\\.class")) {
          byte[] old = source.getInputStream(entry).readAllBytes();
          target.putNextEntry(new ZipEntry(entry.getName()));
          target.write(format.transformClass(format.parse(old), upgrade));
        }
      }
    }
  }
}
