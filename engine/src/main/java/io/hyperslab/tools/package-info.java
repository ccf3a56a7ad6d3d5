/** Whole-file jobs that work on any format: printing as CDL, digesting and copying. */
@NullMarked
package io.hyperslab.tools;

import org.jspecify.annotations.NullMarked;
