/** The classic header, and the layout of the data behind it. */
@NullMarked
package io.hyperslab.cdf.classic;

import org.jspecify.annotations.NullMarked;
