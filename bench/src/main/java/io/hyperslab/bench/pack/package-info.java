/** Packs and unpacks ten layouts, beside loops written by hand. */
@NullMarked
package io.hyperslab.bench.pack;

import org.jspecify.annotations.NullMarked;
