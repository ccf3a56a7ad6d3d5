package io.hyperslab.internal.arrays.request;

import io.hyperslab.schema.Schema;
import java.io.IOException;
import java.util.List;

/**
 * Defines variables and writes them in one collective call, which saves a vote. It is for the
 * conventions that other modules lay over array files, and so is no part of the public API.
 */
public final class FirstWrites {
  /** Local work that may fail on some ranks. */
  @FunctionalInterface
  public interface Planner {
    /** Returns the definitions, and adds this rank's writes to the variables among them. */
    Schema plan(List<ArrayRequest> writes) throws IOException;
  }

  private FirstWrites() {}

  /** Collective. Nothing is defined if planning fails on any rank. The variables cannot grow. */
  public static void defineAndWrite(Object file, String call, Planner planner) throws IOException {
    FileInternals.get().defineAndWrite(file, call, planner);
  }
}
