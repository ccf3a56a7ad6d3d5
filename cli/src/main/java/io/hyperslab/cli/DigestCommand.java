package io.hyperslab.cli;

import static io.hyperslab.internal.text.Terminal.field;

import io.hyperslab.HyperslabException;
import io.hyperslab.array.ArrayFile;
import io.hyperslab.schema.Link;
import io.hyperslab.tools.Digests;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** Prints a digest of every numeric variable in some files. */
@Command(name = "digest", description = "Print the SHA-256 of each numeric variable's values.")
final class DigestCommand implements Callable<Integer> {
  @Mixin Inputs inputs = new Inputs();

  @Parameters(arity = "1..*", paramLabel = "FILE", description = "Paths or addresses.")
  List<String> files = new ArrayList<>();

  @Override
  public Integer call() throws IOException {
    boolean complete = true;
    try (Writer out = Main.standardOutput()) {
      for (String name : files) {
        complete &= digest(name, out);
        out.flush();
      }
    } catch (UncheckedIOException unwritable) {
      return Main.fail(unwritable);
    }
    return complete ? 0 : Main.FAILED;
  }

  private boolean digest(String name, Writer out) {
    try (ArrayFile file = inputs.open(name)) {
      return Digests.forEach(file, new Lines(Inputs.label(name), out));
    } catch (IOException | IllegalArgumentException unreadable) {
      Main.fail(unreadable);
      return false;
    }
  }

  private record Lines(String file, Writer out) implements Digests.Listener {
    @Override
    public void digested(String path, String sha256) {
      try {
        out.write(sha256 + "\t" + field(file) + "\t" + field(path) + "\n");
      } catch (IOException e) {
        // Unchecked, so that it ends the command and is not taken for one file's fault.
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public void skipped(Link link) {
      Main.fail(
          new HyperslabException(
              "skipped %s of %s: it is an external link to '%s', which --follow-links follows"
                  .formatted(field(link.path()), field(file), link.detail())));
    }

    @Override
    public void failed(String path, String reason) {
      String place = reason.startsWith(file) ? "" : " of " + field(file);
      Main.fail(new HyperslabException("cannot read " + field(path) + place + ": " + reason));
    }
  }
}
