package io.hyperslab.cli;

import io.hyperslab.tools.Copier;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of copy that choose what is kept and how it is stored. */
final class CopyOptions {
  private static final String UNESCAPED_COMMA = "(?<!\\\\),";

  @Option(
      names = "-v",
      paramLabel = "VARIABLE",
      split = UNESCAPED_COMMA,
      splitSynopsisLabel = ",",
      description = "Copy only these variables or groups, with their coordinates and bounds.")
  List<String> variables = new ArrayList<>();

  @Option(
      names = "--select",
      paramLabel = "DIM=FROM..TO",
      description = "Keep these coordinate values or dates, both ends included.")
  List<String> selections = new ArrayList<>();

  @Option(
      names = "--slice",
      paramLabel = "DIM=START:STOP[:STEP]",
      description = "Keep these indices, as Python would: from 0, and without STOP.")
  List<String> slices = new ArrayList<>();

  @Option(
      names = "--chunk",
      paramLabel = "DIM=N",
      split = UNESCAPED_COMMA,
      splitSynopsisLabel = ",",
      description = "Give chunks this length along DIM.")
  List<String> chunks = new ArrayList<>();

  @Option(names = "--shuffle", description = "Regroup bytes by significance before compressing.")
  boolean shuffles;

  @Option(
      names = "--deflate",
      paramLabel = "LEVEL",
      description = "Compress at a level from 1 to 9, or with 0 not at all; default as in IN.")
  @Nullable Integer deflateLevel;

  @Option(
      names = "--zstd",
      paramLabel = "LEVEL",
      description = "Compress with Zstandard, at a level from 1 to 22.")
  @Nullable Integer zstandardLevel;

  @Option(
      names = "--quantize",
      paramLabel = "BITS",
      description = "Round floats to this many bits of mantissa, which loses precision.")
  @Nullable Integer keptBits;

  /** An argument of the form DIM=VALUE. */
  private record Setting(String dimension, String value, String misuse) {
    static Setting of(String option, String form, String text) {
      String misuse = "%s takes DIM=%s, not '%s'".formatted(option, form, text);
      int at = text.lastIndexOf('=');
      if (at <= 0 || text.substring(at + 1).isBlank()) {
        throw new IllegalArgumentException(misuse);
      }
      return new Setting(text.substring(0, at), text.substring(at + 1), misuse);
    }

    long number(String text, long otherwise) {
      try {
        return text.isBlank() ? otherwise : Long.parseLong(text.strip());
      } catch (NumberFormatException e) {
        throw new IllegalArgumentException(misuse, e);
      }
    }
  }

  /** Returns a copier with these choices; a wrong one is an {@link IllegalArgumentException}. */
  Copier apply(Copier plain) {
    Copier copier = plain;
    if (!variables.isEmpty()) {
      copier =
          copier.withVariables(
              variables.stream().map(CopyOptions::unescaped).toArray(String[]::new));
    }
    for (String text : selections) {
      var selection = Setting.of("--select", "FROM..TO", text);
      copier = copier.withSelection(selection.dimension, selection.value);
    }
    for (String text : slices) {
      copier = sliced(copier, Setting.of("--slice", "START:STOP[:STEP]", text));
    }
    for (String text : chunks) {
      var chunk = Setting.of("--chunk", "N", unescaped(text));
      copier = copier.withChunk(chunk.dimension, chunk.number(chunk.value, 0));
    }
    if (deflateLevel != null && zstandardLevel != null) {
      throw new IllegalArgumentException("give --deflate or --zstd, not both");
    }
    copier = deflateLevel == null ? copier : copier.withDeflate(deflateLevel);
    copier = zstandardLevel == null ? copier : copier.withZstandard(zstandardLevel);
    copier = shuffles ? copier.withShuffle() : copier;
    return keptBits == null ? copier : copier.withBitRound(keptBits);
  }

  private static String unescaped(String text) {
    return text.replace("\\,", ",");
  }

  private static Copier sliced(Copier copier, Setting slice) {
    String[] parts = slice.value.split(":", -1);
    if (parts.length > 3) {
      throw new IllegalArgumentException(slice.misuse);
    }
    long start = slice.number(parts[0], 0);
    long afterOne = start == -1 ? Long.MAX_VALUE : start + 1;
    long stop = parts.length == 1 ? afterOne : slice.number(parts[1], Long.MAX_VALUE);
    return copier.withSlice(
        slice.dimension, start, stop, parts.length == 3 ? slice.number(parts[2], 1) : 1);
  }
}
