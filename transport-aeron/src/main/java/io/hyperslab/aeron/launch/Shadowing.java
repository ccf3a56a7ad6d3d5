package io.hyperslab.aeron.launch;

import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * Tells whether the order of two class paths matters: whether the user's holds a class, resource or
 * service that the launcher's jars hold too, in another version.
 */
final class Shadowing {
  private static final String SERVICES = "META-INF/services/";

  /** The checksums of the launcher's files, by folder and then by whole name. */
  private final Map<String, Map<String, Long>> folders = new HashMap<>();

  private final Set<File> seen = new HashSet<>();

  private Shadowing() {}

  /** Whether anything is shadowed, or may be since a jar cannot be read. */
  static boolean between(String usersPath, String ownJars) {
    Shadowing shadowing = new Shadowing();
    try {
      for (File jar : entries(ownJars)) {
        shadowing.index(jar);
      }
      for (File entry : entries(usersPath)) {
        if (shadowing.isIn(entry)) {
          return true;
        }
      }
      return false;
    } catch (IOException | IllegalArgumentException e) {
      return true;
    }
  }

  private static List<File> entries(String classPath) {
    List<File> entries = new ArrayList<>();
    for (String text : classPath.split(File.pathSeparator, -1)) {
      File entry = new File(text).getAbsoluteFile();
      File[] jars =
          entry.getName().equals("*")
              ? entry
                  .toPath()
                  .resolveSibling("")
                  .toFile()
                  .listFiles((_, name) -> name.endsWith(".jar") || name.endsWith(".JAR"))
              : null;
      entries.addAll(jars == null ? List.of(entry) : List.of(jars));
    }
    return entries;
  }

  private void index(File jar) throws IOException {
    try (ZipFile zip = new ZipFile(jar)) {
      for (ZipEntry entry : Collections.list(zip.entries())) {
        String name = entry.getName();
        if (!entry.isDirectory() && orderMatters(name)) {
          folders
              .computeIfAbsent(folderOf(name), _ -> new HashMap<>())
              .putIfAbsent(name, entry.getCrc());
        }
      }
    }
  }

  /** Every jar has a manifest and the like, and Hyperslab uses all providers of its services. */
  private static boolean orderMatters(String name) {
    return name.startsWith("META-INF/")
        ? name.startsWith(SERVICES) && !name.startsWith(SERVICES + "io.hyperslab.")
        : !name.equals("module-info.class");
  }

  private static String folderOf(String name) {
    return name.substring(0, name.lastIndexOf('/') + 1);
  }

  private boolean isIn(File entry) throws IOException {
    if (!entry.exists() || !seen.add(entry.getCanonicalFile())) {
      return false;
    }
    return entry.isDirectory() ? isInFolder(entry.toPath()) : isInJar(entry);
  }

  /** Looks only for the launcher's names, since the folder may be a whole home directory. */
  private boolean isInFolder(Path root) throws IOException {
    for (var folder : folders.entrySet()) {
      if (!root.resolve(folder.getKey()).toFile().isDirectory()) {
        continue;
      }
      for (var own : folder.getValue().entrySet()) {
        Path file = root.resolve(own.getKey());
        if (file.toFile().isFile()) {
          CRC32 checksum = new CRC32();
          checksum.update(Files.readAllBytes(file));
          if (checksum.getValue() != own.getValue()) {
            return true;
          }
        }
      }
    }
    return false;
  }

  private boolean isInJar(File file) throws IOException {
    Manifest manifest;
    try (JarFile jar = new JarFile(file, false)) {
      for (ZipEntry entry : Collections.list(jar.entries())) {
        String name = entry.getName();
        Long own = folders.getOrDefault(folderOf(name), Map.of()).get(name);
        if (own != null && own != entry.getCrc()) {
          return true;
        }
      }
      manifest = jar.getManifest();
    }
    String more =
        manifest == null ? null : manifest.getMainAttributes().getValue(Attributes.Name.CLASS_PATH);
    URI base = file.getCanonicalFile().toURI();
    for (String link : more == null ? new String[0] : more.split(" ", -1)) {
      if (!link.isEmpty() && isIn(new File(base.resolve(link)))) {
        return true;
      }
    }
    return false;
  }
}
