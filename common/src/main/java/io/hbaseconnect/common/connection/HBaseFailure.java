package io.hbaseconnect.common.connection;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.collect.Lists;
import io.hbaseconnect.common.config.InvalidSetting;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A failed call to HBase. This is the one place that sorts failures into retry, bad record and
 * fatal. A record is blamed only for what is known to be about one; the unknown is never its fault.
 */
public final class HBaseFailure extends ConnectException {
  /** What to do about a failure. */
  public enum Verdict {
    /** An outage, or a table that is disabled: wait and try again. */
    RETRY,
    /** HBase refuses the data. The error may have been copied from another action of a batch. */
    BAD_RECORD,
    /** The set-up is wrong, and someone has to mend it. */
    FATAL
  }

  private static final Logger log = LoggerFactory.getLogger(HBaseFailure.class);

  /** Marked as final by HBase, but they pass. */
  private static final Set<String> TRANSIENT =
      Set.of(
          "OperationTimeoutExceededException",
          "NoServerForRegionException",
          "ServerTooBusyException",
          "ThrottlingException",
          "RpcThrottlingException",
          "MasterStoppedException",
          "UnknownRegionException",
          "UnknownScannerException",
          "ScannerResetException",
          "OutOfOrderScannerNextException",
          "LeaseException",
          "TableNotEnabledException",
          "RegionOfflineException",
          "ConcurrentTableModificationException",
          "ConnectionClosedException",
          "RegionServerStoppedException");

  private static final String DENIED = "AccessDeniedException";

  /** In a batch, a row that went to the wrong region is reported as a failed sanity check. */
  private static final String WRONG_REGION = "Requested row out of range";

  /** While ZooKeeper is down, the client reports its own time-out as a plain final error. */
  private static final Pattern ZOOKEEPER_TIMEOUT =
      Pattern.compile("Zookeeper \\w+ could not be completed in \\d+ ms");

  /** Their messages name servers, users and tables, and never a row. */
  private static final Set<String> QUOTABLE =
      Set.of(
          DENIED,
          "ConnectException",
          "AnnotatedConnectException",
          "UnknownHostException",
          "TableNotFoundException",
          "TableNotEnabledException",
          "NamespaceNotFoundException",
          "QuotaExceededException",
          "SpaceLimitingException",
          "ConnectionLossException",
          "NoNodeException",
          "KdcUnreachableException",
          "FallbackDisallowedException",
          "SaslException",
          "GSSException");

  /** HBase tells a refusal of data from other final errors only by these words. */
  private static final Map<String, String> REFUSALS =
      Map.of(
          "Field is not a long",
          "a cell that it increments does not hold an 8-byte counter. Delete that cell, or map"
              + " the field to another",
          "exceeds limit of",
          "a cell would be larger than hbase.server.keyvalue.maxsize. Raise that limit on the"
              + " servers, or send less",
          "Timestamp for KV out of range",
          "its timestamp fails the servers' sanity check. Correct the timestamp",
          "ConstraintException",
          "it breaks a constraint of the table. Correct the record");

  private final Verdict verdict;
  private final String reason;
  private final Set<String> names;

  private HBaseFailure(
      String action, String reason, Verdict verdict, Set<String> names, @Nullable Throwable cause) {
    super("Cannot " + action + ": " + reason, cause);
    this.verdict = verdict;
    this.reason = reason;
    this.names = names;
  }

  /**
   * Sorts a failure. Only a fatal one keeps its trace, without the messages that can hold a row.
   *
   * @param action follows "Cannot", as in "write to table orders"
   */
  public static HBaseFailure of(String action, Throwable error) {
    return sort(action, error, HBaseFailure::redact);
  }

  /** For a call that names no row, so that a fatal failure can keep all its words. */
  static HBaseFailure verbatim(String action, Throwable error) {
    return sort(action, error, UnaryOperator.identity());
  }

  private static HBaseFailure sort(String action, Throwable error, UnaryOperator<Throwable> trace) {
    List<Throwable> chain = Throwables.getCausalChain(error);
    for (Throwable link : chain) {
      if (link instanceof HBaseFailure sorted) {
        return sorted;
      } else if (link instanceof InvalidSetting refused) {
        return new HBaseFailure(
            action, String.valueOf(refused.getMessage()), Verdict.FATAL, Set.of(), refused);
      }
    }
    Throwable root = chain.get(chain.size() - 1);
    Set<String> names = new HashSet<>();
    String reason = FailureCause.of(root).name();
    boolean lasting = false;
    boolean passesByItsWords = false;
    String refusal = null;
    for (FailureCause cause : FailureCause.in(chain)) {
      names.add(cause.name());
      reason = QUOTABLE.contains(cause.name()) ? cause.toString() : reason;
      boolean zookeeperDown = ZOOKEEPER_TIMEOUT.matcher(cause.line()).matches();
      reason = zookeeperDown ? cause.line() : reason;
      passesByItsWords |= zookeeperDown || cause.line().contains(WRONG_REGION);
      if (cause.isFinal()) {
        lasting = true;
        for (Map.Entry<String, String> known : REFUSALS.entrySet()) {
          refusal = cause.toString().contains(known.getKey()) ? known.getValue() : refusal;
        }
      }
    }
    if (refusal != null && !names.contains(DENIED)) {
      return new HBaseFailure(action, refusal, Verdict.BAD_RECORD, names, null);
    }
    boolean passes =
        passesByItsWords
            || !Collections.disjoint(names, TRANSIENT)
            || !(lasting || isBug(root))
            || names.contains("UnresolvedAddressException");
    return passes
        ? new HBaseFailure(action, reason, Verdict.RETRY, names, null)
        : new HBaseFailure(action, reason, Verdict.FATAL, names, trace.apply(error));
  }

  /** An outage shows as a checked exception, or as one of a thread pool or the network layer. */
  private static boolean isBug(Throwable root) {
    return root instanceof Error
        || root instanceof ReflectiveOperationException
        || (root instanceof RuntimeException
            && !(root instanceof RejectedExecutionException)
            && !(root instanceof CancellationException)
            && !root.getClass().getName().contains("io.netty.")
            && !isOfClosedConnection(root));
  }

  /**
   * While HBase's client fails the calls of a closed connection, a callback can begin another. The
   * client then trips over its own map, and fails the remaining calls with that exception.
   */
  private static boolean isOfClosedConnection(Throwable root) {
    return Arrays.stream(root.getStackTrace())
        .anyMatch(frame -> frame.getMethodName().equals("cleanupCalls"));
  }

  private static Throwable redact(Throwable error) {
    log.trace("The whole failure, which can hold keys and values:", error);
    Throwable copy = null;
    for (Throwable link : Lists.reverse(Throwables.getCausalChain(error))) {
      FailureCause cause = FailureCause.of(link);
      boolean aboutCode =
          link instanceof LinkageError
              || link instanceof VirtualMachineError
              || link instanceof NullPointerException
              || link instanceof ClassCastException
              || link instanceof ClassNotFoundException;
      copy =
          new Redacted(
              aboutCode || QUOTABLE.contains(cause.name()) ? cause.toString() : cause.name(), copy);
      copy.setStackTrace(link.getStackTrace());
    }
    return requireNonNull(copy);
  }

  /** Stands in a trace for an exception whose message may not be shown whole. */
  private static final class Redacted extends Exception {
    Redacted(String message, @Nullable Throwable cause) {
      super(message, cause);
    }
  }

  /** For a caller who has found out that this failure passes. */
  public HBaseFailure asPassing(String action) {
    return new HBaseFailure(action, reason, Verdict.RETRY, names, null);
  }

  public Verdict verdict() {
    return verdict;
  }

  /** The cause in words that hold nothing of a record. */
  public String reason() {
    return reason;
  }

  /** Whether HBase's client has given up on an answer, where nothing has refused it. */
  boolean isUnanswered() {
    return names.contains("CallTimeoutException") || ZOOKEEPER_TIMEOUT.matcher(reason).matches();
  }

  public boolean isDenied() {
    return names.contains(DENIED);
  }

  /** Whether the failure has a cause of this class, thrown here or on a server. */
  public boolean is(Class<? extends Throwable> cause) {
    return names.contains(cause.getSimpleName());
  }
}
