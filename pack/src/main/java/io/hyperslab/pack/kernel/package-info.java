/**
 * The inner loops. A layout starts on the JDK's bulk copies, and once hot gets a class generated
 * for its constants. Only this package uses the Vector API.
 */
@NullMarked
package io.hyperslab.pack.kernel;

import org.jspecify.annotations.NullMarked;
