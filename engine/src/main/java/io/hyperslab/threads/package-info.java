/** The transport between ranks that are threads of one JVM. */
@NullMarked
package io.hyperslab.threads;

import org.jspecify.annotations.NullMarked;
