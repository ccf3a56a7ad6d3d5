package io.hyperslab.internal.arrays.format;

import io.hyperslab.pack.Shape;
import java.nio.ByteOrder;
import java.util.List;

/**
 * Where a variable's elements lie, for processes that write without opening the format. The
 * variable is cut into equal tiles: its chunks, or one tile of its whole shape.
 *
 * @param order the elements' byte order
 * @param tile the shape of every tile; those at the edges may reach past the variable
 * @param stridesBytes for each axis, the distance between neighbours within a tile
 * @param tileOffsetsBytes where each tile starts in the file, in row-major order
 */
public record Placement(
    ByteOrder order, Shape tile, List<Long> stridesBytes, List<Long> tileOffsetsBytes) {}
