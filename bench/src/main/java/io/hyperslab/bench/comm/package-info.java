/** Messages, collective calls and the strided put. */
@NullMarked
package io.hyperslab.bench.comm;

import org.jspecify.annotations.NullMarked;
