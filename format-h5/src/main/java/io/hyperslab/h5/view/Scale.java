package io.hyperslab.h5.view;

import io.hyperslab.h5.message.LinkMessage;
import io.hyperslab.schema.Dimension;

/**
 * A dimension, and the dataset that defines it.
 *
 * @param id the number by which variables name it, which may be a guess
 * @param length the dataset's own extent
 */
public record Scale(
    Dimension dimension, long id, long length, LinkMessage link, ScaleMarks marks) {}
