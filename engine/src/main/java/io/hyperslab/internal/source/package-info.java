/** The sources that need only the JDK, and the rules of a range request. */
@NullMarked
package io.hyperslab.internal.source;

import org.jspecify.annotations.NullMarked;
