package io.hbaseconnect.common.connection;

import io.hbaseconnect.common.config.InvalidSetting;
import java.util.Locale;
import java.util.Optional;
import javax.security.sasl.SaslException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.ipc.FallbackDisallowedException;
import org.apache.hadoop.hbase.security.User;
import org.apache.hadoop.hbase.security.provider.SaslClientAuthenticationProviders;

/**
 * Makes HBase's settings for Kerberos agree with the login, and fills in those that follow from it.
 */
final class Authentication {
  private static final String METHOD = User.HBASE_SECURITY_CONF_KEY;
  private static final String MASTER = "hbase.master.kerberos.principal";
  private static final String REGION_SERVER = "hbase.regionserver.kerberos.principal";
  private static final String ASKS = "HBase asks for Kerberos.";

  private Authentication() {}

  /**
   * HBase's client keeps the first configuration that it sees for choosing how to authenticate, and
   * asks that choice only for connections with Kerberos. If a plain one came first, no later one
   * could log in.
   */
  static void prepareClient() {
    Configuration shared = new Configuration(false);
    shared.set(METHOD, "kerberos");
    SaslClientAuthenticationProviders.getInstance(shared);
  }

  /**
   * A login means Kerberos, unless the method is given as simple: it may be for the metastore
   * alone.
   */
  static void complete(Configuration given, boolean hasLogin) {
    String method =
        given.getTrimmed(METHOD, hasLogin ? "kerberos" : "simple").toLowerCase(Locale.ROOT);
    given.set(METHOD, method);
    if (method.equals("simple")) {
      return;
    } else if (!method.equals("kerberos")) {
      throw new InvalidSetting(METHOD, "Expected simple or kerberos.");
    } else if (!hasLogin) {
      throw Login.missing(ASKS);
    }
    String servers =
        named(given, REGION_SERVER)
            .or(() -> named(given, MASTER))
            .orElseThrow(
                () ->
                    new InvalidSetting(
                        REGION_SERVER,
                        "Kerberos needs the servers' principal, such as hbase/_HOST@EXAMPLE.COM."
                            + " Set this, or add the cluster's hbase-site.xml to "
                            + ConnectionSettings.CONFIG_FILES
                            + "."));
    given.set(REGION_SERVER, servers);
    given.set(MASTER, named(given, MASTER).orElse(servers));
  }

  /**
   * Throws an {@link InvalidSetting} if the failure shows that the servers expect other settings.
   */
  static void refuseMismatch(HBaseFailure failure) {
    if (failure.isDenied() && failure.reason().contains("Authentication is required")) {
      throw Login.missing(ASKS);
    } else if (failure.is(FallbackDisallowedException.class)) {
      throw new InvalidSetting(
          Login.PRINCIPAL,
          "This cluster has no Kerberos. Drop the login, or set "
              + METHOD
              + "=simple if it is for the metastore.");
    } else if (failure.is(SaslException.class)) {
      throw new InvalidSetting(
          REGION_SERVER,
          "The Kerberos handshake with HBase fails ("
              + failure.reason()
              + "). Check that this, "
              + MASTER
              + " and hbase.rpc.protection are as in the cluster's hbase-site.xml.");
    }
  }

  /**
   * The client drops the server's "Authentication is required", and reports only the closed socket.
   * A region server that has no registry to offer closes it in the same way.
   */
  static InvalidSetting hungUp(ConnectionSettings settings) {
    return new InvalidSetting(
        Login.PRINCIPAL,
        "HBase hangs up on every call, as it does when it asks for Kerberos. "
            + Login.REMEDY
            + settings.bootstrapAdvice());
  }

  private static Optional<String> named(Configuration given, String key) {
    return Optional.of(given.getTrimmed(key, "")).filter(name -> !name.isEmpty());
  }
}
