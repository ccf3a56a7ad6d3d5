/** Gates of parallel files. */
@NullMarked
package io.hyperslab.gates.file;

import org.jspecify.annotations.NullMarked;
