package io.hbaseconnect.source.table;

import java.util.Optional;

/** Where a table's regions are, and what happens in them. Thread-safe. */
public interface LiveRegions {
  /** They can be some seconds out of date. */
  Regions list();

  /** As it is now. Nothing if its server does not answer, or no longer has it. */
  Optional<Region.Load> load(Region region);
}
