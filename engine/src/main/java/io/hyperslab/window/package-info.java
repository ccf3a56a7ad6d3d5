/** One-sided access: ranks read and write each other's memory with no call by its owner. */
@NullMarked
package io.hyperslab.window;

import org.jspecify.annotations.NullMarked;
