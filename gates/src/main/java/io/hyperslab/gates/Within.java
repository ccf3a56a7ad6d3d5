package io.hyperslab.gates;

import java.lang.annotation.ElementType;
import java.lang.annotation.Repeatable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * A gate on a JMH benchmark method: {@code @Within(factor = 1.5, of = "handLoop")}. With
 * {@code @Param} fields it must hold for each combination of values.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
@Repeatable(Within.All.class)
public @interface Within {
  /** The most time a call may take, as a multiple of the baseline's. Below 1 demands a gain. */
  double factor();

  /** The baseline: a benchmark method of the same class. */
  String of();

  /** Holds several gates on one method. */
  @Retention(RetentionPolicy.RUNTIME)
  @Target(ElementType.METHOD)
  @interface All {
    Within[] value();
  }
}
