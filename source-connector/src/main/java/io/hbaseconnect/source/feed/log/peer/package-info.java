/** The source as a replication peer: the peer itself, its nodes in ZooKeeper, and its listener. */
@NullMarked
package io.hbaseconnect.source.feed.log.peer;

import org.jspecify.annotations.NullMarked;
