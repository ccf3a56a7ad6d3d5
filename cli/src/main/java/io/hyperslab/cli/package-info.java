/** The hyperslab command: argument parsing and printing. */
@NullMarked
package io.hyperslab.cli;

import org.jspecify.annotations.NullMarked;
