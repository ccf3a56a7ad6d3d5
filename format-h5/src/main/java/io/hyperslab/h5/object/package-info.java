/** Groups, datasets and named types as the file holds them, under no convention. */
@NullMarked
package io.hyperslab.h5.object;

import org.jspecify.annotations.NullMarked;
