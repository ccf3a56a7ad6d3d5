package io.hyperslab.aeron.launch;

import io.hyperslab.aeron.host.Setting;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;

/**
 * How the JVMs of a job's ranks start: from the ahead-of-time cache that the launcher was given,
 * unless the program's class path or options rule that out.
 *
 * @param options the JVM's, ahead of the user's own
 * @param classPath the whole class path
 */
record RankJvm(List<String> options, String classPath) {
  /** A cache serves only a JVM whose exports and opens are those that it was made with. */
  private static final List<String> ACCESS =
      List.of(
          "--enable-native-access=ALL-UNNAMED",
          "--add-exports=java.base/jdk.internal.misc=ALL-UNNAMED",
          "--add-exports=java.base/jdk.internal.ref=ALL-UNNAMED",
          "--add-exports=java.base/sun.nio.ch=ALL-UNNAMED",
          VectorModule.LATER,
          "--add-opens=java.base/java.lang.reflect=ALL-UNNAMED",
          "--sun-misc-unsafe-memory-access=allow");

  /** Options with which a JVM refuses to start from a cache, or drops all class sharing. */
  private static final Pattern UNSUITABLE =
      Pattern.compile(
          "(^|\\s)(@|-p\\s|--(add|patch|limit|upgrade|module|enable-native)|-Xshare|-Xbootclasspath"
              + "|-(java)?agent|-XX:\\S*(Shared|Archive|ClassList|OptionsFile|Flags=|UseZGC"
              + "|CompressedOops|CompactObjectHeaders))");

  private static final List<String> OPTION_VARIABLES =
      List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS");

  /** Chooses for a command; {@code compiled} is the folder of a source file's classes, or empty. */
  static RankJvm of(Command command, String compiled) {
    StringBuilder given = new StringBuilder(String.join(" ", command.jvmOptions()));
    for (String variable : OPTION_VARIABLES) {
      given.append(' ').append(Objects.requireNonNullElse(System.getenv(variable), ""));
    }
    String cache = Setting.RANK_CACHE.text().orElse("");
    boolean hasOwnCache = given.indexOf("-XX:AOT") >= 0;
    String users = command.classPath();
    String own = Command.launchersClassPath();
    List<String> options = new ArrayList<>(ACCESS);
    if ((cache.isEmpty() && !hasOwnCache)
        || UNSUITABLE.matcher(given).find()
        || (!users.isEmpty() && Shadowing.between(users, own))) {
      options.add(VectorModule.AT_START);
      return new RankJvm(options, join(compiled, users, own));
    }
    if (!hasOwnCache) {
      options.addAll(List.of("-XX:AOTCache=" + cache, "-Xlog:cds*=off,aot*=off"));
    }
    // A cache serves only a class path that starts with the one that it was made for.
    return new RankJvm(options, join(own, compiled, users));
  }

  /** Whether the JVM will warn of the Vector API. */
  boolean warns() {
    return options.contains(VectorModule.AT_START);
  }

  static String join(String... classPaths) {
    List<String> parts = new ArrayList<>(List.of(classPaths));
    parts.removeIf(String::isEmpty);
    return String.join(File.pathSeparator, parts);
  }
}
