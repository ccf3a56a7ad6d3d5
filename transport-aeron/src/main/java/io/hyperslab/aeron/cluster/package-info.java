/** How ranks that another system started find each other, and how their hosts keep in touch. */
@NullMarked
package io.hyperslab.aeron.cluster;

import org.jspecify.annotations.NullMarked;
