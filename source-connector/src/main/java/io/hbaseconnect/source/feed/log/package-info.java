/**
 * The feed of HBase's log: the calls that bring it, its rows in the state table, and what it spares
 * a poll. {@code peer} has its I/O.
 */
@NullMarked
package io.hbaseconnect.source.feed.log;

import org.jspecify.annotations.NullMarked;
