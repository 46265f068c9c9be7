/** The feed of an operator's requests to send rows again, and their rows in the state table. */
@NullMarked
package io.hbaseconnect.source.feed.resend;

import org.jspecify.annotations.NullMarked;
