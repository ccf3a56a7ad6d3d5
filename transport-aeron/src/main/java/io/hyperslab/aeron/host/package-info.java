/** What the processes of one host share: a private directory, a status board and a media driver. */
@NullMarked
package io.hyperslab.aeron.host;

import org.jspecify.annotations.NullMarked;
