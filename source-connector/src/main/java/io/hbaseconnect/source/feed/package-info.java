/**
 * What all feeds share. A feed names the keys of one split that may have changed, and puts marks of
 * its progress among them.
 */
@NullMarked
package io.hbaseconnect.source.feed;

import org.jspecify.annotations.NullMarked;
