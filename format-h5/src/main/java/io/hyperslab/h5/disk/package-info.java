/** Bounded access to the bytes of an HDF5 file, its superblock and its B-trees. */
@NullMarked
package io.hyperslab.h5.disk;

import org.jspecify.annotations.NullMarked;
