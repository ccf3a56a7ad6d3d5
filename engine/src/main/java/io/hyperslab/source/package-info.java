/** Where files are read from: paths, addresses, and sources of your own. */
@NullMarked
package io.hyperslab.source;

import org.jspecify.annotations.NullMarked;
