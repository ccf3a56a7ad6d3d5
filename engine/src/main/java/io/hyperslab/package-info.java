/** The exceptions of every module. Misuse raises the JDK's own unchecked exceptions instead. */
@NullMarked
package io.hyperslab;

import org.jspecify.annotations.NullMarked;
