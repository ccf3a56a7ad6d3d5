/** What a file holds, in any format: groups, dimensions, variables and attributes. */
@NullMarked
package io.hyperslab.schema;

import org.jspecify.annotations.NullMarked;
