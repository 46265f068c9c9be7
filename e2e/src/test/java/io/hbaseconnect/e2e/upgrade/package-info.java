/** The archives of earlier releases, and what today's makes of their configs and stored data. */
@NullMarked
package io.hbaseconnect.e2e.upgrade;

import org.jspecify.annotations.NullMarked;
