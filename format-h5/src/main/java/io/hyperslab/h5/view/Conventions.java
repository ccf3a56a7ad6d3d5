package io.hyperslab.h5.view;

import io.hyperslab.CorruptFileException;
import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.h5.Hdf5;
import io.hyperslab.h5.NetCdf4;
import io.hyperslab.h5.disk.Cursor;
import io.hyperslab.h5.disk.Superblock;
import io.hyperslab.h5.message.HeaderMessage;
import io.hyperslab.h5.message.InfoMessage;
import io.hyperslab.h5.message.LinkMessage;
import io.hyperslab.h5.message.NetCdfNames;
import io.hyperslab.h5.object.Attributes;
import io.hyperslab.h5.object.H5Object;
import io.hyperslab.h5.object.Hierarchy;
import io.hyperslab.internal.text.HintValues;
import io.hyperslab.schema.Format;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** The conventions under which a file is shown. */
public enum Conventions {
  /** None: every dataset and attribute as it is, and no named dimension. */
  HDF5,
  /** Hyperslab's own plain files: as {@link #HDF5}, but dimension scales are dimensions. */
  OWN,
  /** Another writer's plain file: as {@link #HDF5}, but the scales that we added are dimensions. */
  ADDED,

  /**
   * Another writer's plain file that is only read: its scales name axes, as ncdump shows them, but
   * give no variable another shape.
   */
  FOREIGN,
  /** As netCDF-C shows it. */
  NETCDF4;

  /** The hint that overrides the choice: "hdf5", "netcdf4" or "auto". */
  public static final String HINT = "h5_view";

  static final String PROPERTIES = NetCdfNames.PROPERTIES;
  static final String CLASSIC_MODEL = NetCdfNames.CLASSIC_MODEL;

  /** Bounds the search for a dimension scale, so that opening takes constant time. */
  private static final int MOST_PROBED = 64;

  /** Returns the conventions that a file follows, or that its hint asks for. */
  public static Conventions of(Hierarchy file) throws IOException {
    return switch (wanted(file)) {
      case "hdf5" -> HDF5;
      case "netcdf4" -> NETCDF4;
      default -> detect(file);
    };
  }

  private static String wanted(Hierarchy file) {
    return HintValues.word(file.source().file().hints(), HINT, List.of("auto", "hdf5", "netcdf4"));
  }

  /** As {@link #of}, for a file that is only read. To a writer, others' scales are variables. */
  static Conventions toRead(Hierarchy file) throws IOException {
    Conventions found = of(file);
    boolean isAuto = wanted(file).equals("auto");
    return isAuto && (found == HDF5 || found == ADDED) ? FOREIGN : found;
  }

  /** Returns the format that callers see. */
  public Format format() {
    return this == NETCDF4 ? NetCdf4.FORMAT : Hdf5.FORMAT;
  }

  /** Tells whether any axis may have a name. */
  public boolean hasDimensions() {
    return this != HDF5;
  }

  private static Conventions detect(Hierarchy file) throws IOException {
    try {
      Attributes globals = file.root().attributes();
      if (globals.find(PROPERTIES) != null || globals.find(CLASSIC_MODEL) != null) {
        return NETCDF4;
      }
      if (isOwn(file)) {
        return OWN;
      }
      if (globals.find(NetCdfNames.OWN_AXES) != null) {
        return ADDED;
      }
      return isOldNetCdf(file) ? NETCDF4 : HDF5;
    } catch (CorruptFileException | UnsupportedFeatureException _) {
      return HDF5; // The fault is reported when its own object is read.
    }
  }

  /** Tells whether Hyperslab created a file. */
  public static boolean isOwn(Hierarchy file) throws IOException {
    int sizeBytes = Superblock.OWN_MARK.length();
    Cursor mark = file.source().readUpTo(file.superblock().sizeBytes(), sizeBytes, "a mark");
    return mark.text(mark.remaining()).equals(Superblock.OWN_MARK);
  }

  /** Before version 4.4.1, netCDF-C left no mark but creation order and dimension scales. */
  private static boolean isOldNetCdf(Hierarchy file) throws IOException {
    HeaderMessage info = file.root().header().find(HeaderMessage.LINK_INFO);
    if (info == null || !InfoMessage.readLinkInfo(info.body()).tracksOrder()) {
      return false;
    }
    var addresses = new ArrayList<>(List.of(file.root().address()));
    for (int i = 0; i < addresses.size(); i++) {
      H5Object object = file.object(addresses.get(i));
      if (object.kind() == H5Object.Kind.GROUP) {
        object
            .links()
            .forEach(link ->
                addresses.size() < MOST_PROBED
                    && (link.kind() != LinkMessage.Kind.HARD || addresses.add(link.address())));
      } else if (object.kind() == H5Object.Kind.DATASET
          && !ScaleMarks.of(object, NETCDF4).isEmpty()) {
        return true;
      }
    }
    return false;
  }
}
