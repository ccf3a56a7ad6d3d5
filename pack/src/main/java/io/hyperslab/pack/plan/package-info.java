/** The normal form of datatypes, and the walks that copy along it. */
@NullMarked
package io.hyperslab.pack.plan;

import org.jspecify.annotations.NullMarked;
