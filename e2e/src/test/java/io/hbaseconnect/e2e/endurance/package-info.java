/** What only time shows: every feature at once under seeded faults, and leaks. */
@NullMarked
package io.hbaseconnect.e2e.endurance;

import org.jspecify.annotations.NullMarked;
