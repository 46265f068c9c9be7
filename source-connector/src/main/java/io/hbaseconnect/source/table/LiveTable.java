package io.hbaseconnect.source.table;

import io.hbaseconnect.source.decode.TableDecoder;

/** A table whose families and catalog entry change while it is read. Thread-safe. */
public interface LiveTable {
  /**
   * Looks at the families and the catalog now. A feed does so after it has fixed a window's end, so
   * whatever the reader lacks has only cells that a later window will find.
   */
  TableReader refresh();

  /** A reader by a recent look. It does not ask the master, unless a read has failed. */
  TableReader reader();

  /** For a cycle that has nothing to read. Another task may have met the table's first row. */
  void idle();

  /** It follows the catalog while it decodes. */
  TableDecoder tableDecoder();

  /** The tables that the rows read so far may have been in, as the header names them. */
  String lineage();

  /** Throws if cells may be hidden from the user. A sweep would take them for deleted. */
  void requireRights();
}
