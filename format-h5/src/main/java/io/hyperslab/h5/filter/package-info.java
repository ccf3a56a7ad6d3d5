/** The filter pipeline, and the filters that are built in. */
@NullMarked
package io.hyperslab.h5.filter;

import org.jspecify.annotations.NullMarked;
