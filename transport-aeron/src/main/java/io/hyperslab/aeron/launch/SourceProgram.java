package io.hyperslab.aeron.launch;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.JavacTask;
import io.hyperslab.JobFailedException;
import java.io.IOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;

/** Compiles a source file once for all ranks, with the sources beside it that it uses. */
final class SourceProgram {
  private static final int MOST_ERRORS_SHOWN = 10;

  private SourceProgram() {}

  /** Returns the classes that may hold the main method, in the order that {@code java} tries. */
  static List<String> compile(Path file, String classPath, List<String> jvmOptions, Path output)
      throws IOException {
    if (!Files.isRegularFile(file)) {
      throw new JobFailedException(file + ": no such source file");
    }
    JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    if (compiler == null) {
      throw new JobFailedException("running " + file + " needs a JDK; this Java has no compiler");
    }
    // A byte order mark, which some editors write, is no part of the program.
    String text = new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
    List<JavaFileObject> source = List.of(new Source(file, text.replaceFirst("^\uFEFF", "")));
    List<String> options = new ArrayList<>(List.of("-proc:none", "-g", "-nowarn"));
    options.addAll(List.of("--add-modules", VectorModule.NAME, "-cp", classPath));
    options.add("-XDstringConcat=inline"); // Otherwise each is linked on first use, in each rank.
    if (jvmOptions.contains("--enable-preview")) {
      options.addAll(List.of("--enable-preview", "--source", "" + Runtime.version().feature()));
    }
    DiagnosticCollector<JavaFileObject> problems = new DiagnosticCollector<>();
    JavacTask parser =
        (JavacTask) compiler.getTask(Writer.nullWriter(), null, problems, options, null, source);
    CompilationUnitTree unit = parser.parse().iterator().next();
    requireNoErrors(file, problems);
    String prefix = unit.getPackageName() == null ? "" : unit.getPackageName() + ".";
    options.addAll(List.of("-d", Files.createDirectories(output).toString()));
    options.addAll(List.of("-sourcepath", sourceRoot(file, prefix).toString()));
    compiler.getTask(Writer.nullWriter(), null, problems, options, null, source).call();
    requireNoErrors(file, problems);
    List<String> candidates = new ArrayList<>();
    for (Tree declaration : unit.getTypeDecls()) {
      if (declaration instanceof ClassTree type
          && (candidates.isEmpty() || file.endsWith(type.getSimpleName() + ".java"))) {
        candidates.add(prefix + type.getSimpleName());
      }
    }
    if (candidates.isEmpty()) {
      throw new JobFailedException(file + " declares no class");
    }
    return candidates;
  }

  /** The folder above the file's package, or its own if it does not lie in that package. */
  private static Path sourceRoot(Path file, String packagePrefix) {
    Path folder = file.toAbsolutePath().resolveSibling("").normalize();
    boolean inPackage =
        !packagePrefix.isEmpty() && folder.endsWith(packagePrefix.replace('.', '/'));
    return inPackage
        ? folder.resolve(packagePrefix.replaceAll("[^.]+\\.", "../")).normalize()
        : folder;
  }

  private static void requireNoErrors(Path file, DiagnosticCollector<JavaFileObject> problems)
      throws IOException {
    List<String> errors =
        problems.getDiagnostics().stream()
            .filter(problem -> problem.getKind() == Diagnostic.Kind.ERROR)
            .limit(MOST_ERRORS_SHOWN)
            .map(Object::toString)
            .toList();
    if (!errors.isEmpty()) {
      throw new JobFailedException(file + " does not compile:\n" + String.join("\n", errors));
    }
  }

  private static final class Source extends SimpleJavaFileObject {
    private final String text;

    Source(Path file, String text) {
      super(file.toUri(), Kind.SOURCE);
      this.text = text;
    }

    @Override
    public CharSequence getCharContent(boolean ignoreEncodingErrors) {
      return text;
    }

    @Override
    public boolean isNameCompatible(String simpleName, Kind kind) {
      // As with the java command, a public class need not be named after its file.
      return !simpleName.endsWith("-info");
    }
  }
}
