/** Gates for messages and one-sided access. */
@NullMarked
package io.hyperslab.gates.comm;

import org.jspecify.annotations.NullMarked;
