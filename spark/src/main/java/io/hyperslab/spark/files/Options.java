package io.hyperslab.spark.files;

import java.io.Serializable;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** The options of a read or a write, whose keys may be in any case. */
public final class Options implements Serializable {
  /** The name of the data source. */
  public static final String SOURCE = "hyperslab";

  /** The text attributes that travel as a column's metadata, in both directions. */
  public static final List<String> DESCRIPTIONS =
      List.of("standard_name", "long_name", "units", "calendar", "axis", "positive", "comment");

  private static final long serialVersionUID = 1L;

  private final HashMap<String, String> given;

  /** Copies what Spark passes. */
  public Options(Map<String, String> options) {
    given =
        new HashMap<>(
            options instanceof CaseInsensitiveStringMap map ? map.asCaseSensitiveMap() : options);
  }

  /** Returns these options, and of some others those that are not among them. */
  public Options orElse(Map<String, String> others) {
    var all = new Options(others);
    all.given.keySet().removeIf(key -> get(key).isPresent());
    all.given.putAll(given);
    return all;
  }

  /** Returns the options that are for Hadoop's file systems. */
  public Map<String, String> fileSystem() {
    var own = new HashMap<>(given);
    own.keySet().removeIf(key -> !key.startsWith("fs."));
    return own;
  }

  /** Returns all the options. */
  public Map<String, String> asMap() {
    return Collections.unmodifiableMap(given);
  }

  /** Returns an option's value. */
  public Optional<String> get(String key) {
    return given.keySet().stream().filter(key::equalsIgnoreCase).findFirst().map(given::get);
  }

  /** Returns the items of an option that lists them with commas. */
  public List<String> list(String key) {
    return get(key).stream()
        .flatMap(text -> Arrays.stream(text.split(",", -1)))
        .map(String::strip)
        .toList();
  }

  /** Returns an option that is true or false. */
  public boolean flag(String key, boolean otherwise) {
    return choice(key, "true", "false").map(Boolean::parseBoolean).orElse(otherwise);
  }

  /** Returns an option, in lower case, that must be one of some words. */
  public Optional<String> choice(String key, String... words) {
    Optional<String> word = get(key).map(text -> text.toLowerCase(Locale.ROOT));
    if (word.isPresent() && !List.of(words).contains(word.get())) {
      throw refusal(key, "one of " + String.join(", ", words));
    }
    return word;
  }

  /** Returns an option that lists whole numbers. */
  public long[] numbers(String key) {
    try {
      return list(key).stream().mapToLong(Long::parseLong).toArray();
    } catch (NumberFormatException _) {
      throw refusal(key, "made of whole numbers");
    }
  }

  /** Returns the error for an option that is not as it must be. */
  public IllegalArgumentException refusal(String key, String wanted) {
    return new IllegalArgumentException(
        "the option '%s' must be %s, not '%s'".formatted(key, wanted, get(key).orElse("")));
  }

  /** Returns the session's Hadoop configuration, to which Spark's own sources add options too. */
  public Configuration hadoop(SparkSession spark) {
    Configuration configuration = spark.sessionState().newHadoopConf();
    given.forEach((key, value) -> {
      if (value != null) {
        configuration.set(key, value);
      }
    });
    return configuration;
  }
}
