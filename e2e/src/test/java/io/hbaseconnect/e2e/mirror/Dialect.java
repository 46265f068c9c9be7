package io.hbaseconnect.e2e.mirror;

/** Where the two databases' SQL differs. */
enum Dialect {
  MARIADB(
      """
      create table kinds (
        id int primary key, tiny tinyint, small smallint unsigned, medium mediumint, plain int unsigned, big bigint,
        huge bigint unsigned, exact decimal(30,10), single float, twice double, flag bit(1), bits bit(12),
        fixed char(4), name varchar(20), latin varchar(9) character set latin1, notes text, code binary(4),
        digest varbinary(8), photo blob, day date, seen datetime(6), sold timestamp(3) null, span time(6), born year,
        answer enum('0','1'), size enum('Small','it''s big','a,b'), tags set('x','Y','z'), doc json, place point);
      """,
      """
      insert into kinds values
        (%1$d + 1, -128, 65535, -8388608, 4294967295, -9223372036854775808, 18446744073709551615,
         -12345678901234567890.0123456789, 1.5, 0.1, 1, b'101000000001', 'ab', 'Zoë 東京 😀', 'Zoë', 'a\\nb "c" \\\\',
         x'00ff7c01', x'f000', x'00ff80', '2024-02-29', '2024-02-29 12:34:56.789012', '2024-02-29 12:34:56.789',
         '%2$d:59:58.000001', 2024, '0', 2, 'x,z', '{"a": [1, 2.50]}', point(1.5, -2)),
        (%1$d + 2, 0, 0, 0, 0, 9007199254740993, 0, 0, -3.25e10, 1e300, 0, 0, '', '', '', '', x'61626364', '', '',
         '1000-01-01', '9999-12-31 23:59:59.999999', '1970-01-01 00:00:01', '00:00:00', 1901, '1', 'a,b', '', '[]',
         point(0, 0));
      insert into kinds (id, tags, size) values (%1$d + 3, 'Y', 'Small'), (%1$d + 4, null, null);
      update kinds set digest = x'ff', notes = 'é', answer = '0' where id = %1$d + 2;
      """,
      "insert ignore into %s values %s;",
      "do sleep(%s);",
      "alter table items change email mail varchar(40); alter table items modify qty"
          + " decimal(12,2);",
      "select concat(column_name, ' ', data_type) from information_schema.columns where"
          + " table_schema = 'shop' and table_name = '%s' order by ordinal_position") {
    @Override
    String hex(String column, String type) {
      return "hex(cast(%s as binary))"
          .formatted(
              switch (type) {
                case "bit" -> column + " + 0";
                case "varchar" -> "convert(" + column + " using utf8mb4)";
                default -> column;
              });
    }
  },
  POSTGRES(
      """
      create table kinds (
        id int primary key, small smallint, big bigint, exact numeric(30,10), free numeric, single real, twice float8,
        flag boolean, fixed char(4), name varchar(20), notes text, photo bytea, day date, seen timestamp,
        sold timestamptz, span time, token uuid, doc jsonb, host inet);
      """,
      """
      insert into kinds values
        (%1$d + 1, -32768, -9223372036854775808, -12345678901234567890.0123456789, 0.000000000000000000123, 1.5, 0.1,
         true, 'abcd', 'Zoë 東京 😀', e'a\\nb "c" \\\\', '\\x00ff7c01', '2024-02-29', '2024-02-29 12:34:56.789012',
         '2024-02-29 13:34:56.789+01', '12:34:56.000001', '5f0c9a3e-7b1d-4c55-9e20-0d6a41f8b7c2', '{"a": [1, 2.50]}',
         '192.0.2.1/24'),
        (%1$d + 2, 0, 9007199254740993, 0, 1e50, -3.25e10, 1e300, false, '1234', '', '', '', '1899-12-31',
         '9999-12-31 23:59:59.999999', '9999-12-31 23:59:59-05', '24:00:00', null, '[]', null);
      insert into kinds (id) values (%1$d + 3);
      update kinds set photo = '\\xff', notes = 'é' where id = %1$d + 2;
      """,
      "insert into %s values %s on conflict do nothing;",
      "select pg_sleep(%s);",
      "alter table items rename email to mail; alter table items alter qty type numeric(12,2);",
      "select column_name || ' ' || udt_name from information_schema.columns where table_schema ="
          + " 'public' and table_name = '%s' order by ordinal_position") {
    @Override
    String hex(String column, String type) {
      return "encode(%s, 'hex')"
          .formatted(type.equals("bytea") ? column : "convert_to(" + column + "::text, 'UTF8')");
    }
  };

  /** A table with a column of each type, and rows for it with ids after a given one. */
  final String kinds;

  final String kindsRows;
  final String insertUnlessThere;
  final String sleep;
  final String renameAndWiden;

  /** Prints each of a table's columns with its type. */
  final String columns;

  Dialect(
      String kinds,
      String kindsRows,
      String insertUnlessThere,
      String sleep,
      String renameAndWiden,
      String columns) {
    this.kinds = kinds;
    this.kindsRows = kindsRows;
    this.insertUnlessThere = insertUnlessThere;
    this.sleep = sleep;
    this.renameAndWiden = renameAndWiden;
    this.columns = columns;
  }

  /** An expression for the hex digits of a column's text, or of its bytes. */
  abstract String hex(String column, String type);
}
