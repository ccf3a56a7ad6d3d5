/** The journal that makes a commit one step, for its writer and for our readers. */
@NullMarked
package io.hyperslab.h5.journal;

import org.jspecify.annotations.NullMarked;
