package io.hyperslab.h5.edit;

import io.hyperslab.h5.encode.Commit;
import io.hyperslab.h5.encode.HeaderWriter;
import io.hyperslab.h5.encode.Table;
import io.hyperslab.h5.message.Message;
import io.hyperslab.schema.Group;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A group. */
final class GroupNode extends ObjectNode {
  private static final byte[] DEFAULT_GROUP_INFO = {0, 0};

  final Table<ObjectNode> links = new Table<>(true);
  final List<DimensionNode> axes = new ArrayList<>(0);
  private Group group = Group.ROOT;

  GroupNode(@Nullable GroupNode parent, String name, HeaderWriter header) {
    super(parent, name, header);
    describe();
  }

  @Override
  Group node() {
    return group;
  }

  @Override
  void describe() {
    group = parent == null ? Group.ROOT : new Group(parent.node().resolve(name));
  }

  /** Returns the groups and variables in this group, in order. */
  List<ObjectNode> members() {
    return links.contents().stream()
        .filter(item -> !(item instanceof DatasetNode dataset && dataset.isPlaceholder))
        .toList();
  }

  @Override
  void addMessages(Commit commit, boolean indexesOrder, List<HeaderWriter.Entry> messages)
      throws IOException {
    messages.add(new HeaderWriter.Entry(Message.GROUP_INFO, DEFAULT_GROUP_INFO));
    links.save(commit, indexesOrder, messages);
  }
}
