/** Advice on how to store a file, and reports of what was made of it. */
@NullMarked
package io.hyperslab.hint;

import org.jspecify.annotations.NullMarked;
