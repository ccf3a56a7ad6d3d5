package io.hyperslab.h5.object;

import io.hyperslab.h5.data.Store;
import io.hyperslab.h5.data.StoredArray;
import io.hyperslab.h5.disk.Cursor;
import io.hyperslab.h5.disk.Source;
import io.hyperslab.h5.heap.GlobalHeap;
import io.hyperslab.h5.heap.LocalHeap;
import io.hyperslab.h5.message.DataLayoutMessage;
import io.hyperslab.h5.message.HeaderMessage;
import io.hyperslab.h5.message.LinkMessage;
import io.hyperslab.h5.message.VirtualMappings;
import io.hyperslab.internal.arrays.span.Mapping;
import io.hyperslab.internal.arrays.span.Referrer;
import io.hyperslab.internal.storage.Storage;
import io.hyperslab.internal.text.Utf8;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads what a file says of others: external links, virtual datasets and external storage. */
public final class OuterData {
  /** Ends the refusal of something that lies elsewhere. */
  static final String REMEDY =
      "which only a reader with --follow-links or FileOptions.followingLinks follows";

  private OuterData() {}

  /** Returns the first external link on a path, with the rest of the path; or else null. */
  public static Referrer.@Nullable Exit exit(Hierarchy file, String path) throws IOException {
    var steps = new ArrayDeque<String>();
    Hierarchy.pushSteps(path, steps);
    H5Object object = file.root();
    for (int softLinks = 0; !steps.isEmpty(); ) {
      LinkMessage link = object.kind() == H5Object.Kind.GROUP ? object.link(steps.pop()) : null;
      if (link == null) {
        return null;
      }
      if (link.kind() == LinkMessage.Kind.EXTERNAL) {
        steps.push(link.externalPath());
        return new Referrer.Exit(link.file(), String.join("/", steps));
      }
      if (link.kind() == LinkMessage.Kind.HARD) {
        object = file.object(link.address());
      } else {
        Hierarchy.follow(file.source(), path, link, ++softLinks, steps);
        object = link.target().startsWith("/") ? file.root() : object;
      }
    }
    return null;
  }

  /** Returns where a dataset's elements are, or null if they are its own. */
  public static Referrer.@Nullable Elsewhere elsewhere(
      Hierarchy file, Dataset dataset, Variable variable) throws IOException {
    List<Referrer.Segment> segments = List.of();
    List<Mapping> mappings = List.of();
    if (dataset.layout() instanceof DataLayoutMessage.Virtual(long address, long index)) {
      if (address != Source.UNDEFINED) {
        Cursor block = new GlobalHeap(dataset.source()).object(address, index);
        mappings = VirtualMappings.read(block, dataset.space().shape());
      }
    } else if (dataset.isExternal()) {
      segments =
          segments(file.object(dataset.address()).required(HeaderMessage.EXTERNAL_FILES), dataset);
    } else {
      return null;
    }
    var blank =
        new StoredArray(
            dataset.source(),
            variable.path(),
            dataset.type(),
            dataset.space().shape(),
            new Store.Contiguous(Source.UNDEFINED),
            dataset.fillBytes());
    return new Referrer.Elsewhere(
        blank,
        (stored, count) -> blank.decode(variable, stored, count, file.references()),
        segments,
        mappings);
  }

  /**
   * Reads the list of external files.
   *
   * <pre>
   * message = 1 reserved:3 allocated:2 used:2 heapAddress (nameOffset offset size)*
   * </pre>
   */
  private static List<Referrer.Segment> segments(Cursor in, Dataset dataset) throws IOException {
    in.version(1, 1);
    int count = in.skip(5).u16();
    LocalHeap names = LocalHeap.read(in.source(), in.address());
    long leftBytes = dataset.space().shape().elementCount() * dataset.type().sizeBytes();
    var segments = new ArrayList<Referrer.Segment>();
    for (int i = 0; i < count; i++) {
      byte[] name = names.string(in.length());
      long offsetBytes = in.length();
      long roomBytes = in.unsignedOrAbsent(in.source().lengthBytes());
      long sizeBytes = roomBytes < 0 ? leftBytes : Math.min(roomBytes, leftBytes);
      in.require(sizeBytes <= Storage.MAX_SIZE_BYTES - offsetBytes, "reaches past any file's end");
      segments.add(new Referrer.Segment(Utf8.decode(name, 0, name.length), offsetBytes, sizeBytes));
      leftBytes -= sizeBytes;
    }
    in.require(leftBytes == 0, "lists too few bytes for its dataset");
    return segments;
  }
}
