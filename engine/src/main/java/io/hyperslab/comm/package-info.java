/** Ranks and what they say to each other: jobs, communicators, messages and collective calls. */
@NullMarked
package io.hyperslab.comm;

import org.jspecify.annotations.NullMarked;
