/** Descriptions of memory layouts, and copies from one layout to another. */
@NullMarked
package io.hyperslab.pack;

import org.jspecify.annotations.NullMarked;
