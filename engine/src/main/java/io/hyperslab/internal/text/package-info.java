/** Users' text: its bytes, and its spelling in CDL and on a terminal. */
@NullMarked
package io.hyperslab.internal.text;

import org.jspecify.annotations.NullMarked;
