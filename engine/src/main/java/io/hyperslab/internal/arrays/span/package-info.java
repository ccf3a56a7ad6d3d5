/** Variables whose elements lie in other variables or files. */
@NullMarked
package io.hyperslab.internal.arrays.span;

import org.jspecify.annotations.NullMarked;
