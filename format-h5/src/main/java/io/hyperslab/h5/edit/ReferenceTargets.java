package io.hyperslab.h5.edit;

import static java.util.Objects.requireNonNull;

import io.hyperslab.h5.encode.Bytes;
import io.hyperslab.h5.encode.Commit;
import io.hyperslab.h5.encode.CommitWriter;
import io.hyperslab.h5.encode.ValueEncoder;
import io.hyperslab.internal.arrays.format.Stages;
import io.hyperslab.internal.text.Utf8;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Values;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/**
 * The objects that a write's references point to. A new object has its address from rank 0, which
 * chooses it here if no commit has yet.
 */
final class ReferenceTargets implements ValueEncoder.Targets {
  private final Model model;
  private final CommitWriter commits;
  private final Map<String, Long> addresses = new HashMap<>();

  ReferenceTargets(Model model, CommitWriter commits) {
    this.model = model;
    this.commits = commits;
  }

  /** Returns the distinct paths that values refer to. */
  static Set<String> paths(ElementType type, Values values, long count) throws IOException {
    var paths = new LinkedHashSet<String>();
    ValueEncoder.detached()
        .finding(path -> paths.add(path) ? 1 : 0)
        .encode(type.parsed(), values, count);
    return paths;
  }

  /** Returns the refusal of a reference to nothing. */
  static IllegalArgumentException missing(String what, String path) {
    return new IllegalArgumentException(
        "'%s' refers to '%s', which does not exist".formatted(what, path));
  }

  /** Plans to learn the address of all that any rank's values refer to. */
  void plan(DatasetNode dataset, Values values, long count, Stages stages) {
    var targets = new LinkedHashMap<String, ObjectNode>();
    stages.gather(
        () -> {
          Set<String> paths = paths(dataset.type, values, count);
          for (String path : paths) {
            find(dataset, path);
          }
          return Utf8.encode(String.join("\0", paths));
        },
        all ->
            stages.onEachRank(() -> {
              for (byte[] paths : all) {
                for (String path : Utf8.decode(paths).split("\0", -1)) {
                  if (!path.isEmpty()) {
                    targets.put(path, find(dataset, path));
                  }
                }
              }
            }));
    stages.fromRoot(() -> place(targets.values()), news -> follow(targets, ByteBuffer.wrap(news)));
  }

  private ObjectNode find(DatasetNode dataset, String path) throws IOException {
    ObjectNode target = path.indexOf(0) >= 0 ? null : model.find(Group.ROOT.resolve(path));
    if (target == null) {
      throw missing(dataset.path(), path);
    }
    return target;
  }

  private byte[] place(Collection<ObjectNode> targets) {
    Commit commit = commits.begin();
    ByteBuffer out = ByteBuffer.allocate(Long.BYTES * targets.size());
    for (ObjectNode target : targets) {
      out.putLong(target.address(commit));
    }
    return new Bytes().put(out.array()).put(commits.allocator().outcome()).toArray();
  }

  private void follow(Map<String, ObjectNode> targets, ByteBuffer news) {
    targets.forEach((path, target) -> {
      long address = news.getLong();
      addresses.put(path, address);
      model.refer(address, target);
    });
    byte[] outcome = new byte[news.remaining()];
    news.get(outcome);
    commits.allocator().follow(outcome);
  }

  @Override
  public long addressOf(String path) {
    return requireNonNull(addresses.get(path));
  }
}
