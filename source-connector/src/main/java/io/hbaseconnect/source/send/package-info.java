/**
 * The sender, which fetches the keys that feeds have named, and makes the records of those that the
 * topic lacks.
 */
@NullMarked
package io.hbaseconnect.source.send;

import org.jspecify.annotations.NullMarked;
