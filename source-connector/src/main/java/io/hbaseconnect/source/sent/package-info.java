/**
 * Answers whether the topic has got a row: for one key from a cache in front of the state, and for
 * a range by comparing the state with the table.
 */
@NullMarked
package io.hbaseconnect.source.sent;

import org.jspecify.annotations.NullMarked;
