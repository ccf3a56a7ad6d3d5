/** The end of this process: the signal that asks for it, and the files that must go with it. */
@NullMarked
package io.hyperslab.internal.process;

import org.jspecify.annotations.NullMarked;
