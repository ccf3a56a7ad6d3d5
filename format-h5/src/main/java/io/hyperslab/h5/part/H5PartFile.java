package io.hyperslab.h5.part;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.FileOptions;
import io.hyperslab.comm.Communicator;
import io.hyperslab.h5.Hdf5;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Link;
import io.hyperslab.schema.Schema;
import java.io.Closeable;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * A file of time steps in the layout of H5Part and H5Block: particles and 3-D fields, which
 * ParaView, VisIt and H5hut read. Any number of ranks can read what any number wrote.
 *
 * <p>Calls here and on steps and fields are collective unless they say otherwise, and come from one
 * thread of each rank. No call keeps the caller's memory. A new step appears whole at {@link
 * #commit} or {@link #close}, under the rules of {@link ArrayFile}.
 */
public final class H5PartFile extends Attributed implements Closeable {
  private String stepPrefix = "Step#";
  private int stepDigits;

  private H5PartFile(Communicator ranks, ArrayFile file) {
    super(file, ranks, Group.ROOT);
  }

  /** Creates a file for one rank. It must not exist. Not collective. */
  public static H5PartFile create(Path path) throws IOException {
    return create(Communicator.self(), path, FileOptions.defaults());
  }

  /** Creates a file for all ranks. The hint "h5_alignment" aligns fields and chunks. Collective. */
  public static H5PartFile create(Communicator ranks, Path path, FileOptions options)
      throws IOException {
    return new H5PartFile(
        ranks, ArrayFile.create(ranks, path, Hdf5.FORMAT, Schema.builder().build(), options));
  }

  /** Opens a file to read, for one rank. Not collective. */
  public static H5PartFile open(Path path) throws IOException {
    return open(Communicator.self(), path, FileOptions.defaults());
  }

  /** Opens a file for all ranks; with {@link FileOptions#writable}, to add to it. Collective. */
  public static H5PartFile open(Communicator ranks, Path path, FileOptions options)
      throws IOException {
    return new H5PartFile(ranks, ArrayFile.open(ranks, path, options));
  }

  /**
   * Names steps by another prefix than "Step", with numbers padded by zeros to {@code digits}. The
   * file does not record this, so a reader must do the same. Local.
   */
  public void nameSteps(String prefix, int digits) {
    if (digits < 0 || digits > 64) {
      throw new IllegalArgumentException("a step's number takes 0 to 64 digits, not " + digits);
    }
    stepPrefix = checked(prefix) + "#";
    stepDigits = digits;
  }

  /** Returns the steps' numbers, in ascending order. Local. */
  public List<Long> steps() throws IOException {
    var numbers = new ArrayList<Long>();
    for (String name : names(group, Link.Kind.GROUP)) {
      String digits = name.startsWith(stepPrefix) ? name.substring(stepPrefix.length()) : "";
      if (digits.matches("[0-9]+") && new BigInteger(digits).bitLength() < Long.SIZE) {
        long number = Long.parseLong(digits);
        if (name.equals(stepName(number))) {
          numbers.add(number);
        }
      }
    }
    numbers.sort(null);
    return List.copyOf(numbers);
  }

  /**
   * Returns a step, which is created if the file lacks it. Numbers need not be consecutive.
   * Collective.
   */
  public Step addStep(long number) throws IOException {
    Schema.Builder schema = Schema.builder();
    Group step = schema.group(stepName(number));
    file.define(schema.build());
    return new Step(file, ranks, step, number);
  }

  /**
   * Returns an empty step in place of the one that has this number, if there is one. A run that
   * restarts from an older checkpoint writes its steps again this way. Until the next commit, a
   * kill leaves the old step whole. Collective.
   */
  public Step replaceStep(long number) throws IOException {
    if (file.find(stepName(number)).isPresent()) {
      deleteStep(number);
    }
    return addStep(number);
  }

  /**
   * Deletes a step, with its fields and particles. Collective.
   *
   * @throws IllegalArgumentException if the file has no such step
   */
  public void deleteStep(long number) throws IOException {
    file.delete(new Group(stepName(number)));
  }

  /**
   * Returns a step that exists. Local.
   *
   * @throws IllegalArgumentException if the file has no such step
   */
  public Step step(long number) throws IOException {
    return new Step(file, ranks, file.group(stepName(number)), number);
  }

  private String stepName(long number) {
    if (number < 0) {
      throw new IllegalArgumentException("a step's number is 0 or more, not " + number);
    }
    String digits = Long.toString(number);
    return stepPrefix + "0".repeat(Math.max(0, stepDigits - digits.length())) + digits;
  }

  /**
   * Returns the same file as groups and variables, for all that this class does not offer. Local.
   */
  public ArrayFile arrays() {
    return file;
  }

  /** Publishes all that has been written, so that it survives a kill. Collective. */
  public void commit() throws IOException {
    file.commit();
  }

  /**
   * Commits so that the file also survives power loss. Later commits then do the same. Collective.
   */
  public void sync() throws IOException {
    file.sync();
  }

  /** Closes without committing. Collective. */
  public void abort() throws IOException {
    file.abort();
  }

  /** Commits and closes, as {@link ArrayFile#close} does. Collective. */
  @Override
  public void close() throws IOException {
    file.close();
  }
}
