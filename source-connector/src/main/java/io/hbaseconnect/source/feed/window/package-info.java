/** The feed that polls: it scans a window of time for the keys of new cells and delete markers. */
@NullMarked
package io.hbaseconnect.source.feed.window;

import org.jspecify.annotations.NullMarked;
