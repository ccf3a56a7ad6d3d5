package io.hyperslab.internal.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileInputStream;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;

/** What a file system can be trusted with. */
enum FileSystemKind {
  /** One page cache, and on Linux a store to a mapping claims its blocks or faults at once. */
  LOCAL,

  /** As {@link #LOCAL}, but blocks reserved beforehand are not the ones written later. */
  COPY_ON_WRITE,

  /** Shared among hosts, whose caches it keeps coherent. Also assumed of unknown types. */
  CLUSTER,

  /** Shared among hosts, which write back whole cached pages unless they hold a lock. */
  CACHING;

  static FileSystemKind of(Path path) {
    try {
      Optional<String> mounted = mountedAt(path);
      return ofType(mounted.isPresent() ? mounted.get() : Files.getFileStore(path).type());
    } catch (IOException | UnsupportedOperationException noMountTable) {
      return CLUSTER;
    }
  }

  private static Optional<String> mountedAt(Path path) {
    if (Boolean.getBoolean("hyperslab.portable")
        || !path.getFileSystem().equals(FileSystems.getDefault())) {
      return Optional.empty();
    }
    try (var table = new FileInputStream("/proc/self/mountinfo")) {
      return MountTable.typeAt(
          new String(table.readAllBytes(), UTF_8), path.toRealPath().toString());
    } catch (IOException _) {
      return Optional.empty(); // This is not Linux.
    }
  }

  static FileSystemKind ofType(String type) {
    return switch (type.toLowerCase(Locale.ROOT)) {
      case "ext2", "ext3", "ext4", "xfs", "btrfs", "f2fs", "tmpfs", "overlay", "hfs", "ntfs" ->
          LOCAL;
      case "zfs", "apfs", "refs", "bcachefs" -> COPY_ON_WRITE;
      case "nfs", "nfs4", "cifs", "smb3", "smbfs", "afs" -> CACHING;
      default -> CLUSTER;
    };
  }

  boolean isLocal() {
    return this == LOCAL || this == COPY_ON_WRITE;
  }
}
