/** The feed that compares the state with the table, and so finds what no time window shows. */
@NullMarked
package io.hbaseconnect.source.feed.sweep;

import org.jspecify.annotations.NullMarked;
