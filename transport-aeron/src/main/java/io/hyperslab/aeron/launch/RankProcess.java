package io.hyperslab.aeron.launch;

import io.hyperslab.HyperslabException;
import io.hyperslab.JobFailedException;
import io.hyperslab.aeron.host.Board;
import io.hyperslab.aeron.host.HostDirectory;
import io.hyperslab.aeron.host.Presence;
import io.hyperslab.aeron.host.Setting;
import io.hyperslab.aeron.host.Threads;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The main class of a JVM that the launcher starts. It runs the user's program, passes on its
 * exception, and ends the JVM if the launcher dies. This JVM is the launcher's own: nothing else in
 * the library ever exits one.
 */
public final class RankProcess {
  private static final long WATCH_INTERVAL_NANOS = 200_000_000;
  private static final int MOST_CAUSES = 16;

  private RankProcess() {}

  /** Takes the classes that may hold the main method, joined by commas, and then its arguments. */
  public static void main(String[] args) throws IOException {
    HostDirectory directory = new HostDirectory(Path.of(Setting.LAUNCHER.text().orElseThrow()));
    Thread.ofPlatform().name("hyperslab-orphan-watch").daemon().start(() -> watch(directory));
    // If the program ends first because it heard of the launcher's death, still tidy up.
    Runtime.getRuntime().addShutdownHook(new Thread(() -> tidyIfOrphaned(directory)));
    try {
      invoke(args[0], Arrays.copyOfRange(args, 1, args.length));
    } catch (Throwable thrown) {
      try {
        report(
            directory,
            thrown instanceof InvocationTargetException e && e.getCause() != null
                ? e.getCause()
                : thrown);
      } finally {
        System.exit(1);
      }
    }
  }

  private static void watch(HostDirectory directory) {
    while (!tidyIfOrphaned(directory)) {
      Threads.pause(WATCH_INTERVAL_NANOS);
    }
    Runtime.getRuntime().halt(1);
  }

  private static boolean tidyIfOrphaned(HostDirectory directory) {
    try {
      if (Presence.isHeld(directory.owner())) {
        return false;
      }
    } catch (IOException | OutOfMemoryError e) {
      return false; // Out of descriptors or heap, say: look again later.
    }
    directory.delete();
    return true;
  }

  /** Follows the rules of the {@code java} command, instance main methods included. */
  private static void invoke(String classNames, String[] args)
      throws ReflectiveOperationException, IOException {
    for (String name : classNames.split(",", -1)) {
      Class<?> type;
      try {
        type = Class.forName(name, false, ClassLoader.getSystemClassLoader());
      } catch (ClassNotFoundException e) {
        throw new HyperslabException("the class " + name + " is not on the class path", e);
      }
      Optional<Method> found = mainOf(type, String[].class).or(() -> mainOf(type));
      if (found.isPresent()) {
        Method main = found.get();
        main.setAccessible(true);
        Object instance = null;
        if (!Modifier.isStatic(main.getModifiers())) {
          Constructor<?> constructor = type.getDeclaredConstructor();
          constructor.setAccessible(true);
          instance = constructor.newInstance();
        }
        main.invoke(instance, main.getParameterCount() == 0 ? new Object[0] : new Object[] {args});
        return;
      }
    }
    throw new HyperslabException("the class " + classNames + " has no main method");
  }

  private static Optional<Method> mainOf(Class<?> type, Class<?>... parameters) {
    List<Method> methods = new ArrayList<>();
    for (Class<?> each = type; each != null; each = each.getSuperclass()) {
      methods.addAll(Arrays.asList(each.getDeclaredMethods()));
    }
    methods.addAll(Arrays.asList(type.getMethods()));
    for (Method method : methods) {
      if (method.getName().equals("main")
          && Arrays.equals(method.getParameterTypes(), parameters)
          && !Modifier.isPrivate(method.getModifiers())) {
        return Optional.of(method);
      }
    }
    return Optional.empty();
  }

  private static void report(HostDirectory directory, Throwable thrown) throws IOException {
    if (Boolean.getBoolean("hyperslab.stack.traces")) {
      thrown.printStackTrace(System.err);
    }
    int rank = Setting.RANK.number(0, 0);
    List<Throwable> chain =
        Stream.iterate(thrown, Objects::nonNull, Throwable::getCause).limit(MOST_CAUSES).toList();
    String message = describe(rank, thrown, chain.getLast());
    // A rank that only heard of another's failure has nothing to add.
    if (chain.stream().noneMatch(JobFailedException.class::isInstance)) {
      Files.write(directory.exceptionOf(rank), message.getBytes(StandardCharsets.UTF_8));
    }
    try (Board board = Board.open(directory, rank)) {
      board.fail(message);
    }
  }

  private static String describe(int rank, Throwable thrown, Throwable root) {
    String message = String.valueOf(thrown.getMessage());
    if (thrown instanceof HyperslabException) {
      return message.startsWith("rank ") ? message : "rank " + rank + ": " + message;
    }
    String cause = thrown.toString().contains(root.toString()) ? "" : ", caused by " + root;
    // The program's own line says more than the library's or the JDK's.
    String place =
        Arrays.stream(root.getStackTrace())
            .filter(frame -> frame.getModuleName() == null)
            .filter(frame -> !frame.getClassName().startsWith("io.hyperslab."))
            .findFirst()
            .map(frame -> " at " + frame)
            .orElse("");
    return "rank " + rank + " threw " + thrown + cause + place;
  }
}
