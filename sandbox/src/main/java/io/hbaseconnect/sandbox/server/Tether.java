package io.hbaseconnect.sandbox.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.lang.reflect.InvocationTargetException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.rmi.server.RMIServerSocketFactory;
import java.util.Arrays;
import java.util.Map;
import javax.management.remote.JMXConnectorServerFactory;
import javax.management.remote.JMXServiceURL;
import javax.management.remote.rmi.RMIConnectorServer;

/**
 * The main class of every child JVM. It runs the server's own, and halts when standard input ends:
 * the system closes that pipe however the parent dies, {@code kill -9} included.
 *
 * <p>It runs on the server's class path, so it can use nothing but the JDK.
 */
public final class Tether {
  /** Starts the line of output that answers a line of input. */
  static final String JMX_ADDRESS = "JMX for the sandbox: ";

  private Tether() {}

  public static void main(String[] arguments) throws ReflectiveOperationException {
    Thread listener = new Thread(Tether::listenToParent, "sandbox-tether");
    listener.setDaemon(true);
    listener.start();
    runMain(arguments);
  }

  /** Runs the class that the first argument names, with the others. */
  static void runMain(String[] arguments) throws ReflectiveOperationException {
    Object rest = Arrays.copyOfRange(arguments, 1, arguments.length);
    try {
      Class.forName(arguments[0]).getMethod("main", String[].class).invoke(null, rest);
    } catch (InvocationTargetException e) {
      // Threads that the server has already started would keep a failed JVM alive.
      e.printStackTrace(System.err);
      Runtime.getRuntime().halt(1);
    }
  }

  private static void listenToParent() {
    try (var parent = new BufferedReader(new InputStreamReader(System.in, UTF_8))) {
      while (parent.readLine() != null) {
        System.err.println(JMX_ADDRESS + openJmx());
      }
    } catch (IOException e) {
      e.printStackTrace(System.err);
    } finally {
      Runtime.getRuntime().halt(1);
    }
  }

  /** The JDK's own agent would also open a port on every interface. */
  private static JMXServiceURL openJmx() throws IOException {
    RMIServerSocketFactory loopback =
        port -> new ServerSocket(port, 0, InetAddress.getLoopbackAddress());
    var server =
        JMXConnectorServerFactory.newJMXConnectorServer(
            new JMXServiceURL("rmi", Ports.LOOPBACK, 0),
            Map.of(RMIConnectorServer.RMI_SERVER_SOCKET_FACTORY_ATTRIBUTE, loopback),
            ManagementFactory.getPlatformMBeanServer());
    server.start();
    return server.getAddress();
  }
}
