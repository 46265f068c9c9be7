package io.hbaseconnect.sandbox.server;

import java.nio.file.Files;
import java.nio.file.Path;

/** A MariaDB server with a binary log of rows. */
public final class MariaDb extends Database {
  private static final String REMEDY =
      "install MariaDB, or name the folder above its bin with -Dmariadb.home";
  private static final Path HOME = Path.of(System.getProperty("mariadb.home", "/usr"));
  private static final String START =
      """
      PATH="$1/bin:$1/sbin:$1/scripts:$PATH"
      mariadb-install-db --no-defaults --datadir="$folder/data" --skip-test-db --skip-name-resolve > install.log 2>&1 \\
        || { cat install.log; exit 1; }
      echo "grant all on *.* to mirror@'127.0.0.1' identified by '$password';" > init.sql
      mariadbd --no-defaults --datadir="$folder/data" --socket="$folder/socket" --init-file="$folder/init.sql" \\
        --bind-address=127.0.0.1 --port="$2" --skip-name-resolve --server-id=1 --log-bin=binlog --binlog-format=ROW \\
        --character-set-server=utf8mb4 --default-time-zone=+00:00 --innodb-flush-log-at-trx-commit=0
      """;

  public MariaDb(Path logFile) {
    super("MariaDB", new Launch(START, HOME.toString(), "KILL", "ready for connections"), logFile);
  }

  public static boolean isInstalled() {
    return Files.exists(HOME.resolve("sbin/mariadbd"))
        || Files.exists(HOME.resolve("bin/mariadbd"));
  }

  @Override
  public String user() {
    return "mirror";
  }

  @Override
  public String sql(String database, String statements) {
    ProcessBuilder client =
        new ProcessBuilder(
            HOME.resolve("bin/mariadb").toString(),
            "--no-defaults",
            "-BN",
            "--default-character-set=utf8mb4",
            "-h",
            Ports.LOOPBACK,
            "-P",
            Integer.toString(port()),
            "-u",
            user(),
            database);
    client.environment().put("MYSQL_PWD", password());
    return run(client, statements, REMEDY);
  }
}
