/** Raw files that ranks read and write together through views, as with MPI-IO. */
@NullMarked
package io.hyperslab.file;

import org.jspecify.annotations.NullMarked;
