package io.hyperslab.spark.files;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.GlobFilter;
import org.apache.hadoop.fs.Path;

/** Finds the files that paths, folders and globs name. */
public final class Inputs {
  private Inputs() {}

  /** Lists at least one file, in the order of their addresses. */
  public static List<Input> list(Options options, Configuration hadoop) throws IOException {
    var patterns = new ArrayList<>(options.get("path").stream().toList());
    for (String json : options.get("paths").stream().toList()) {
      patterns.addAll(List.of(new ObjectMapper().readValue(json, String[].class)));
    }
    if (patterns.isEmpty()) {
      throw new IllegalArgumentException("give load() a file, a folder or a glob");
    }
    var names = new GlobFilter(options.get("pathGlobFilter").orElse("*"));
    boolean descends = options.flag("recursiveFileLookup", false);
    var found = new TreeMap<URI, Input>();
    for (String pattern : patterns) {
      var path = new Path(pattern);
      FileSystem system = path.getFileSystem(hadoop);
      FileStatus[] matches = system.globStatus(path);
      if (matches == null || matches.length == 0) {
        throw new FileNotFoundException("no file matches " + pattern);
      }
      for (FileStatus match : matches) {
        var files = new ArrayList<FileStatus>();
        if (isShown(match) || match.getPath().getName().equals(path.getName())) {
          collect(system, match, descends, files);
        }
        files.stream()
            .filter(file -> names.accept(file.getPath()))
            .forEach(file -> found.put(file.getPath().toUri(), Input.of(file)));
      }
    }
    if (found.isEmpty()) {
      throw new FileNotFoundException("there is no file to read in " + patterns);
    }
    return List.copyOf(found.values());
  }

  private static void collect(
      FileSystem system, FileStatus entry, boolean descends, List<FileStatus> files)
      throws IOException {
    if (!entry.isDirectory()) {
      files.add(entry);
      return;
    }
    for (FileStatus child : system.listStatus(entry.getPath())) {
      if (isShown(child) && (descends || !child.isDirectory())) {
        collect(system, child, descends, files);
      }
    }
  }

  private static boolean isShown(FileStatus entry) {
    String name = entry.getPath().getName();
    return !name.startsWith(".") && !name.startsWith("_");
  }
}
