/** The rules of CF that selections, joins and copies must apply alike. */
@NullMarked
package io.hyperslab.internal.cf;

import org.jspecify.annotations.NullMarked;
