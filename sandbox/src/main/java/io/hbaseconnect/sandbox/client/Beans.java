package io.hbaseconnect.sandbox.client;

import static io.hbaseconnect.sandbox.SandboxException.attempt;
import static java.lang.management.ManagementFactory.MEMORY_MXBEAN_NAME;
import static java.lang.management.ManagementFactory.newPlatformMXBeanProxy;

import java.io.IOException;
import java.lang.management.MemoryMXBean;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import javax.management.InstanceNotFoundException;
import javax.management.JMException;
import javax.management.MBeanFeatureInfo;
import javax.management.MBeanServerConnection;
import javax.management.ObjectName;
import javax.management.remote.JMXConnectorFactory;
import javax.management.remote.JMXServiceURL;

/** The JMX beans of a running server. */
public record Beans(String address) {
  private interface Query<T> {
    T on(MBeanServerConnection server) throws IOException, JMException;
  }

  public Set<ObjectName> names(String pattern) {
    return ask(pattern, server -> server.queryNames(new ObjectName(pattern), null));
  }

  public long number(String bean, String attribute) {
    return ask(
        bean,
        server -> ((Number) server.getAttribute(new ObjectName(bean), attribute)).longValue());
  }

  public long threads() {
    return number("java.lang:type=Threading", "ThreadCount");
  }

  /** Sockets count too. */
  public long openFiles() {
    return number("java.lang:type=OperatingSystem", "OpenFileDescriptorCount");
  }

  /** The bytes of heap that are in use after a full collection. */
  public long liveHeap() {
    return ask(
        MEMORY_MXBEAN_NAME,
        server -> {
          MemoryMXBean memory =
              newPlatformMXBeanProxy(server, MEMORY_MXBEAN_NAME, MemoryMXBean.class);
          memory.gc();
          return memory.getHeapMemoryUsage().getUsed();
        });
  }

  /** Bean name to attribute to value, for a pattern such as {@code kafka.connect:type=*,*}. */
  public Map<String, Map<String, Object>> read(String pattern) {
    return ask(
        pattern,
        server -> {
          Map<String, Map<String, Object>> beans = new TreeMap<>();
          for (ObjectName bean : server.queryNames(new ObjectName(pattern), null)) {
            try {
              beans.put(bean.getCanonicalName(), attributes(server, bean));
            } catch (InstanceNotFoundException gone) {
              // Its task has stopped since it was listed.
            }
          }
          return beans;
        });
  }

  private static Map<String, Object> attributes(MBeanServerConnection server, ObjectName bean)
      throws IOException, JMException {
    String[] names =
        Arrays.stream(server.getMBeanInfo(bean).getAttributes())
            .map(MBeanFeatureInfo::getName)
            .toArray(String[]::new);
    Map<String, Object> values = new TreeMap<>();
    server.getAttributes(bean, names).asList().forEach(a -> values.put(a.getName(), a.getValue()));
    return values;
  }

  @SuppressWarnings("BanJNDI") // The address is a stub from our own child process, not a JNDI name.
  private <T> T ask(String beans, Query<T> query) {
    return attempt(
        "read the beans " + beans,
        () -> {
          try (var connector = JMXConnectorFactory.connect(new JMXServiceURL(address))) {
            return query.on(connector.getMBeanServerConnection());
          }
        });
  }
}
