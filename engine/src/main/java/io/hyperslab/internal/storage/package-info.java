/** Moves bytes between memory and a file: by mapping, by position, or through aggregators. */
@NullMarked
package io.hyperslab.internal.storage;

import org.jspecify.annotations.NullMarked;
