package io.hyperslab.h5.object;

import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.h5.disk.Limits;
import io.hyperslab.h5.disk.Source;
import io.hyperslab.h5.disk.Superblock;
import io.hyperslab.h5.message.HeaderMessage;
import io.hyperslab.h5.message.LinkMessage;
import io.hyperslab.h5.message.ObjectHeader;
import io.hyperslab.h5.message.SharedMessages;
import io.hyperslab.h5.value.ReferenceNames;
import io.hyperslab.internal.arrays.chunk.Cache;
import io.hyperslab.internal.arrays.format.OpenFile;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The objects of an HDF5 file, read as they are asked for. To see a writer's later commits, open
 * another. Any thread may call.
 */
public final class Hierarchy {
  private final Superblock superblock;
  private final Source source;
  private final SharedMessages shared;
  private final H5Object root;
  private final Cache<Long, H5Object> objects = new Cache<>(Limits.CACHE_BYTES);
  private final Map<Long, H5Object> pinned = new ConcurrentHashMap<>();
  private final PathFinder paths = new PathFinder(this);

  private Hierarchy(Superblock superblock, Source source, SharedMessages shared)
      throws IOException {
    this.superblock = superblock;
    this.source = source;
    this.shared = shared;
    root = new H5Object(source, superblock.rootAddress(), shared);
    if (root.kind() != H5Object.Kind.GROUP) {
      throw source.corrupt(root.address(), "the root object is no group");
    }
  }

  /** Reads the superblock and the root group's header, and nothing else. */
  public static Hierarchy open(OpenFile file) throws IOException {
    Superblock superblock = Superblock.read(file);
    return open(superblock, superblock.source(file));
  }

  /** As {@link #open(OpenFile)}, in a given view of the file. */
  public static Hierarchy open(Superblock superblock, Source source) throws IOException {
    HeaderMessage table = null;
    if (superblock.extensionAddress() != Source.UNDEFINED) {
      ObjectHeader extension = ObjectHeader.read(source, superblock.extensionAddress());
      HeaderMessage driver = extension.find(HeaderMessage.DRIVER_INFO);
      if (driver != null) {
        throw Superblock.splitFile(source, driver.body().skip(1));
      }
      if (extension.find(HeaderMessage.CACHE_IMAGE) != null) {
        throw source.unsupported(
            "the metadata is in a cache image, which is not supported; remove it with h5clear -m");
      }
      table = extension.find(HeaderMessage.SHARED_MESSAGE_TABLE);
    }
    return new Hierarchy(superblock, source, new SharedMessages(source, table));
  }

  /** Returns the superblock. */
  public Superblock superblock() {
    return superblock;
  }

  /** Returns the file's address space. */
  public Source source() {
    return source;
  }

  /** Returns the root group. */
  public H5Object root() {
    return root;
  }

  /** Returns the names of the objects that references point to. */
  public ReferenceNames references() {
    return paths;
  }

  /** Returns the object whose header is at an address. */
  public H5Object object(long address) throws IOException {
    H5Object object = address == root.address() ? root : pinned.get(address);
    object = object == null ? objects.get(address) : object;
    if (object == null) {
      object = new H5Object(source.fresh(), address, shared);
      objects.put(address, object, object.header().heapBytes());
    }
    return object;
  }

  /** Keeps an object as it is now, since a writer is about to change it in the file. */
  public void pin(H5Object object) {
    pinned.put(object.address(), object);
  }

  /**
   * Returns the object at a path from the root, following soft links, or null if there is none.
   *
   * @throws io.hyperslab.UnsupportedFeatureException if the path leads out of the file
   */
  public @Nullable H5Object resolve(String path) throws IOException {
    var steps = new ArrayDeque<String>();
    pushSteps(path, steps);
    H5Object object = root;
    int softLinks = 0;
    while (!steps.isEmpty()) {
      LinkMessage link = object.kind() == H5Object.Kind.GROUP ? object.link(steps.pop()) : null;
      if (link == null) {
        return null;
      }
      if (link.kind() == LinkMessage.Kind.HARD) {
        object = object(link.address());
      } else {
        follow(source, path, link, ++softLinks, steps);
        object = link.target().startsWith("/") ? root : object;
      }
    }
    return object;
  }

  /**
   * Puts a soft link's steps before those that are left of a path, and refuses any other link.
   *
   * @param count how many soft links the path has led through, this one included
   */
  public static void follow(
      Source source, String path, LinkMessage link, int count, Deque<String> steps)
      throws UnsupportedFeatureException {
    if (link.kind() == LinkMessage.Kind.EXTERNAL) {
      throw source.unsupported(
          "'%s' leads through the external link '%s' to '%s', %s"
              .formatted(path, link.name(), link.target(), OuterData.REMEDY));
    }
    if (link.kind() != LinkMessage.Kind.SOFT) {
      throw source.unsupported(
          "'%s' leads through %s, which is not supported".formatted(path, link.target()));
    }
    if (count > Limits.SOFT_LINKS) {
      throw source.unsupported(
          "'%s' leads through more than %s soft links, which may form a loop"
              .formatted(path, Limits.SOFT_LINKS));
    }
    pushSteps(link.target(), steps);
  }

  /** Puts the names in a path before some others. */
  public static void pushSteps(String path, Deque<String> steps) {
    String[] names = path.split("/", -1);
    for (int i = names.length - 1; i >= 0; i--) {
      if (!names[i].isEmpty() && !names[i].equals(".")) {
        steps.push(names[i]);
      }
    }
  }
}
