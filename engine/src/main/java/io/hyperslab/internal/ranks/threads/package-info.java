/** The transport between ranks that are threads of one JVM. */
@NullMarked
package io.hyperslab.internal.ranks.threads;

import org.jspecify.annotations.NullMarked;
