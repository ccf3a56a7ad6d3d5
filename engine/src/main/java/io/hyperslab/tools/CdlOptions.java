package io.hyperslab.tools;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What {@link Cdl} prints. Each choice is one of ncdump's, and they combine as those do. */
public final class CdlOptions {
  private static final CdlOptions DEFAULTS = new CdlOptions(true, false, false, false, null, null);

  final boolean data;
  final boolean coordinatesOnly;
  final boolean special;
  final boolean dates;
  final @Nullable List<String> variables;
  final @Nullable List<String> groups;

  private CdlOptions(
      boolean data,
      boolean coordinatesOnly,
      boolean special,
      boolean dates,
      @Nullable List<String> variables,
      @Nullable List<String> groups) {
    this.data = data;
    this.coordinatesOnly = coordinatesOnly;
    this.special = special;
    this.dates = dates;
    this.variables = variables;
    this.groups = groups;
  }

  /** Returns the options to print the definitions and all the data. */
  public static CdlOptions defaults() {
    return DEFAULTS;
  }

  /** Prints no data, as {@code -h} does. */
  public CdlOptions withoutData() {
    return new CdlOptions(false, coordinatesOnly, special, dates, variables, groups);
  }

  /** Prints the data of coordinate variables only, as {@code -c} does. */
  public CdlOptions withCoordinatesOnly() {
    return new CdlOptions(data, true, special, dates, variables, groups);
  }

  /** Adds the attributes that state storage, as {@code -s} does. The file must be read-only. */
  public CdlOptions withSpecialAttributes() {
    return new CdlOptions(data, coordinatesOnly, true, dates, variables, groups);
  }

  /** Prints times as dates, as {@code -t} does. */
  public CdlOptions withDates() {
    return new CdlOptions(data, coordinatesOnly, special, true, variables, groups);
  }

  /**
   * Prints the data of these variables only, as {@code -v} does.
   *
   * @param names paths; one without a leading slash matches in every group
   */
  public CdlOptions withVariables(String... names) {
    return new CdlOptions(data, coordinatesOnly, special, dates, List.of(names), groups);
  }

  /**
   * Prints the data of these groups only, as {@code -g} does.
   *
   * @param names paths; one without a leading slash matches in every group
   */
  public CdlOptions withGroups(String... names) {
    return new CdlOptions(data, coordinatesOnly, special, dates, variables, List.of(names));
  }
}
