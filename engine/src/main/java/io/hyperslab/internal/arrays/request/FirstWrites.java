package io.hyperslab.internal.arrays.request;

import static java.util.Objects.requireNonNull;

import io.hyperslab.schema.Schema;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Defines variables and writes them in one collective call, which saves a vote. It is for the
 * conventions that other modules lay over array files, and so is no part of the public API.
 */
public final class FirstWrites {
  private static volatile @Nullable Opener opener;

  /** Local work that may fail on some ranks. */
  @FunctionalInterface
  public interface Planner {
    /** Returns the definitions, and adds this rank's writes to the variables among them. */
    Schema plan(List<ArrayRequest> writes) throws IOException;
  }

  /** Reaches inside an array file. */
  public interface Opener {
    /** See {@link FirstWrites#defineAndWrite}. */
    void defineAndWrite(Object file, String call, Planner planner) throws IOException;
  }

  private FirstWrites() {}

  /** Lets other modules see inside an array file, which users cannot. */
  public static void openFilesWith(Opener function) {
    opener = function;
  }

  /** Collective. Nothing is defined if planning fails on any rank. The variables cannot grow. */
  public static void defineAndWrite(Object file, String call, Planner planner) throws IOException {
    requireNonNull(opener).defineAndWrite(file, call, planner);
  }
}
