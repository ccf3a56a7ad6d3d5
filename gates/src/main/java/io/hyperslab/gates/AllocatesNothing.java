package io.hyperslab.gates;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * A gate on a JMH benchmark method: once warm, no thread allocates on the heap for a call. A call
 * must take under half a millisecond, so that JMH's own garbage is lost among an iteration's calls.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface AllocatesNothing {}
