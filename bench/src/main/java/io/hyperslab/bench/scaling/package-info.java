/** How time grows with the number of variables, records and regions, and with a variable's size. */
@NullMarked
package io.hyperslab.bench.scaling;

import org.jspecify.annotations.NullMarked;
