/** Takes requests from a caller's memory, through a format's tiles, to storage. */
@NullMarked
package io.hyperslab.internal.arrays.request;

import org.jspecify.annotations.NullMarked;
