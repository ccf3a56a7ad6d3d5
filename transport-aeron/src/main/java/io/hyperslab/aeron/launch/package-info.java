/** Starting, watching and ending the processes of a job on one machine. */
@NullMarked
package io.hyperslab.aeron.launch;

import org.jspecify.annotations.NullMarked;
