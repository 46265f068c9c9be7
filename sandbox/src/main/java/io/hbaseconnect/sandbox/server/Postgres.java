package io.hbaseconnect.sandbox.server;

import java.nio.file.Path;
import java.util.Map;

/** A PostgreSQL server with logical decoding. */
public final class Postgres extends Database {
  private static final String REMEDY =
      "install PostgreSQL, or name its programs' folder with -Dpostgres.bin";
  private static final String START =
      """
      echo "$password" > password
      "$1/initdb" -D data -U postgres --pwfile=password -A scram-sha-256 -E UTF8 --no-locale -N || exit
      "$1/postgres" -D data -h 127.0.0.1 -p "$2" -k '' -F -c wal_level=logical
      """;

  private final Path programs = programs();

  public Postgres(Path logFile) {
    super(
        "PostgreSQL",
        new Launch(START, programs().toString(), "QUIT", "ready to accept connections"),
        logFile);
  }

  @Override
  public String user() {
    return "postgres";
  }

  @Override
  public String sql(String database, String statements) {
    ProcessBuilder psql =
        new ProcessBuilder(
            programs.resolve("psql").toString(),
            "-XqAt",
            "-v",
            "ON_ERROR_STOP=1",
            "-h",
            Ports.LOOPBACK,
            "-p",
            Integer.toString(port()),
            "-U",
            user(),
            database);
    psql.environment()
        .putAll(Map.of("PGPASSWORD", password(), "PGCLIENTENCODING", "UTF8", "PGTZ", "UTC"));
    return run(psql, statements, REMEDY);
  }

  private static Path programs() {
    String given = System.getProperty("postgres.bin");
    return Path.of(
        given != null ? given : run(new ProcessBuilder("pg_config", "--bindir"), "", REMEDY));
  }
}
