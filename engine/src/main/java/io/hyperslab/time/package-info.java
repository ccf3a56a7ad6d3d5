/** The calendars, dates and units of time of the CF conventions, apart from any file. */
@NullMarked
package io.hyperslab.time;

import org.jspecify.annotations.NullMarked;
