/** The feed of the first reading. */
@NullMarked
package io.hbaseconnect.source.feed.snapshot;

import org.jspecify.annotations.NullMarked;
