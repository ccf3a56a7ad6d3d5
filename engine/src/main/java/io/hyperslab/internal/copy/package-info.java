/** Moves the values of a copy: cuts, the choice of tiles, and rounds that read while they write. */
@NullMarked
package io.hyperslab.internal.copy;

import org.jspecify.annotations.NullMarked;
