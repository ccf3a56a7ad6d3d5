/**
 * The program from which the ranks' ahead-of-time cache is made. It does in small what users'
 * programs do, through the public API. No benchmark takes part, so none starts more quickly than a
 * user's program would.
 */
@NullMarked
package io.hyperslab.cli.training;

import org.jspecify.annotations.NullMarked;
