package io.hyperslab.bench;

import com.google.gson.GsonBuilder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** What a workload measured. Every rank may fill its own; rank 0's is printed at the end. */
public final class Report {
  /** How a report is printed. */
  public enum Style {
    /** For people: the facts, the details, and the cold repetition apart from the median. */
    TEXT,
    /** One "CASE VALUE UNIT" line for each case, with its median. */
    LINES,
    /** One JSON object with the facts and every repetition. */
    JSON,
    /** Not at all. */
    QUIET
  }

  private record Case(String name, String unit, List<Double> values) {}

  private final Map<String, String> facts = new LinkedHashMap<>();
  private final List<String> details = new ArrayList<>();
  private final Map<String, Case> cases = new LinkedHashMap<>();

  /** Starts an empty report. */
  public Report() {}

  /** Adds one repetition's figure for a case. */
  public void add(String name, double value, String unit) {
    cases.computeIfAbsent(name, _ -> new Case(name, unit, new ArrayList<>())).values().add(value);
  }

  /** States a fact about the run, replacing any with that label. */
  public void fact(String label, Object value) {
    facts.put(label, value.toString());
  }

  /** Adds a line that only the text report shows. */
  public void detail(String line) {
    details.add(line);
  }

  /** Returns the report as text that ends in a line break, or is empty. */
  public String render(Style style) {
    return switch (style) {
      case TEXT -> text();
      case LINES -> lines();
      case JSON -> json();
      case QUIET -> "";
    };
  }

  private String lines() {
    var out = new StringBuilder();
    for (Case each : cases.values()) {
      out.append(format("%s %.3f %s%n", each.name(), Timing.median(each.values()), each.unit()));
    }
    return out.toString();
  }

  private String text() {
    var out = new StringBuilder();
    facts.forEach((label, value) -> out.append(format("%-28s %s%n", label, value)));
    details.forEach(line -> out.append(format("%s%n", line)));
    out.append(format("%n%-36s %14s %14s%n", "case", "first (cold)", "median"));
    for (Case each : cases.values()) {
      List<Double> values = each.values();
      out.append(
          format(
              "%-36s %14.3f %14.3f %s, of %d%n",
              each.name(), values.getFirst(), Timing.median(values), each.unit(), values.size()));
    }
    return out.toString();
  }

  private String json() {
    var rows = new ArrayList<Map<String, Object>>();
    for (Case each : cases.values()) {
      var row = new LinkedHashMap<String, Object>();
      row.put("case", each.name());
      row.put("unit", each.unit());
      row.put("first", each.values().getFirst());
      row.put("median", Timing.median(each.values()));
      row.put("values", each.values());
      rows.add(row);
    }
    var all = new LinkedHashMap<String, Object>();
    all.put("facts", facts);
    all.put("cases", rows);
    return new GsonBuilder().setPrettyPrinting().disableHtmlEscaping().create().toJson(all)
        + System.lineSeparator();
  }

  @SuppressWarnings("AnnotateFormatMethod") // The annotation is not worth a dependency.
  private static String format(String pattern, Object... values) {
    return String.format(Locale.ROOT, pattern, values);
  }
}
