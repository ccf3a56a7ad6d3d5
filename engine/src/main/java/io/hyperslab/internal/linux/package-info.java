/** The one way in which the engine calls Linux directly. */
@NullMarked
package io.hyperslab.internal.linux;

import org.jspecify.annotations.NullMarked;
