/** What a file format implements, and what it is given to work with. */
@NullMarked
package io.hyperslab.internal.arrays.format;

import org.jspecify.annotations.NullMarked;
