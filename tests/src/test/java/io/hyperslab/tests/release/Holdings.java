package io.hyperslab.tests.release;

import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.HotSpotDiagnosticMXBean.ThreadDumpFormat;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.management.JMException;
import javax.management.ObjectName;

/**
 * What this process holds. Its JVM needs {@link #OPTIONS}.
 *
 * @param mappings only those of files: the JVM's own anonymous ones come and go
 * @param offHeapBytes what arenas and direct buffers have allocated
 */
record Holdings(
    long mappings,
    long descriptors,
    List<String> threads,
    long sharedFiles,
    long heapBytes,
    long offHeapBytes) {
  /** The collector compacts fully, and the JDK's caches keep nothing. */
  static final List<String> OPTIONS =
      List.of(
          "-XX:NativeMemoryTracking=summary",
          "-XX:+UseSerialGC",
          "-XX:MarkSweepDeadRatio=0",
          "-XX:SoftRefLRUPolicyMSPerMB=0",
          "-Djdk.nio.maxCachedBufferSize=0");

  /** Room for classes that load late, and for pools that have yet to fill. */
  static final int SLACK_BYTES = 4 << 20;

  private static final Pattern THREAD = Pattern.compile("(?m)^#\\d+ \"(.*)\"");
  private static final Pattern OTHER = Pattern.compile("Other \\(reserved=(\\d+)");

  /** The JDK keeps the idle threads of its own pools for up to a minute. */
  private static final Pattern POOLED =
      Pattern.compile("process reaper.*|ForkJoinPool.*|HttpClient-\\d+-Worker.*");

  /** Counts, with a folder for scratch and the shared-memory folder. */
  static Holdings now(Path folder, Path shared) throws IOException, JMException {
    List<String> threads = threads(folder.resolve("threads"));
    // Before the collector, which would close and unmap some of what was leaked.
    long descriptors = count(Path.of("/proc/self/fd"));
    long mappings;
    try (Stream<String> maps = Files.lines(Path.of("/proc/self/maps"))) {
      mappings = maps.filter(line -> line.contains(" /")).count();
    }
    System.gc();
    long heapBytes = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    return new Holdings(mappings, descriptors, threads, count(shared), heapBytes, allocatedBytes());
  }

  /** Names each kind of which there is more than before. */
  List<String> beyond(Holdings before) {
    var added = new ArrayList<>(threads);
    before.threads.forEach(added::remove);
    return Stream.of(
            mappings > before.mappings ? "mappings" : "",
            descriptors > before.descriptors ? "descriptors" : "",
            added.isEmpty() ? "" : "threads",
            sharedFiles > before.sharedFiles ? "shared files" : "",
            heapBytes > before.heapBytes + SLACK_BYTES ? "heap" : "",
            offHeapBytes > before.offHeapBytes + SLACK_BYTES ? "off-heap memory" : "")
        .filter(kind -> !kind.isEmpty())
        .toList();
  }

  /** Only a dump lists virtual threads too. */
  private static List<String> threads(Path dump) throws IOException {
    Files.deleteIfExists(dump);
    ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
        .dumpThreads(dump.toAbsolutePath().toString(), ThreadDumpFormat.TEXT_PLAIN);
    return THREAD
        .matcher(Files.readString(dump))
        .results()
        .map(hit -> hit.group(1))
        .filter(POOLED.asMatchPredicate().negate())
        .sorted()
        .toList();
  }

  /** The summary leaves out a category that is empty. */
  private static long allocatedBytes() throws JMException {
    String summary =
        (String)
            ManagementFactory.getPlatformMBeanServer()
                .invoke(
                    new ObjectName("com.sun.management:type=DiagnosticCommand"),
                    "vmNativeMemory",
                    new Object[] {new String[] {"summary", "scale=b"}},
                    new String[] {String[].class.getName()});
    return OTHER.matcher(summary).results().mapToLong(hit -> Long.parseLong(hit.group(1))).sum();
  }

  private static long count(Path folder) throws IOException {
    try (Stream<Path> entries = Files.list(folder)) {
      return entries.count();
    }
  }
}
