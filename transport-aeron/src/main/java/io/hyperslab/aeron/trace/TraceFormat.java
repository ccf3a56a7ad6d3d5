package io.hyperslab.aeron.trace;

import io.hyperslab.HyperslabException;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The files of a trace, one {@code rank-N.trace} journal for each rank, and their records. Each
 * starts with its kind and the nanoseconds since the record before.
 *
 * <pre>
 * START    number of ranks, nanoseconds since 1970
 * NAME     text; names are numbered from 1 in this order
 * BEGIN    thread, name of the call, peer, name of the file or 0, bytes; calls are numbered from 1
 * END      how many calls have begun since the one that ends
 * FAILURE  the job's failure as this rank heard it
 * LEFT
 * </pre>
 */
public final class TraceFormat {
  static final int START = 1;
  static final int NAME = 2;
  static final int BEGIN = 3;
  static final int END = 4;
  static final int FAILURE = 5;
  static final int LEFT = 6;

  private static final Pattern FILE_NAME = Pattern.compile("rank-(0|[1-9][0-9]{0,8})\\.trace");

  private TraceFormat() {}

  static Path fileOf(Path folder, int rank) {
    return folder.resolve("rank-" + rank + ".trace");
  }

  /** The trace files in a folder, by rank. */
  public static Map<Integer, Path> filesIn(Path folder) throws IOException {
    Map<Integer, Path> files = new TreeMap<>();
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder)) {
      for (Path entry : entries) {
        Matcher name = FILE_NAME.matcher(entry.getFileName().toString());
        if (name.matches()) {
          files.put(Integer.parseInt(name.group(1)), entry);
        }
      }
    }
    return files;
  }

  /** Creates the folder, and deletes an earlier job's traces from {@code firstRank} up. */
  public static void prepare(Path folder, int firstRank) throws IOException {
    try {
      Files.createDirectories(folder);
      for (Map.Entry<Integer, Path> file : filesIn(folder).entrySet()) {
        if (file.getKey() >= firstRank) {
          Files.deleteIfExists(file.getValue());
        }
      }
    } catch (IOException e) {
      throw new HyperslabException("cannot keep a trace in " + folder + ": " + e, e);
    }
  }
}
