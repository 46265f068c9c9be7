package io.hbaseconnect.common.connection;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Throwables;
import com.google.common.base.Ticker;
import io.hbaseconnect.common.connection.HBaseFailure.Verdict;
import java.io.IOException;
import java.time.Duration;
import java.util.ConcurrentModificationException;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.security.sasl.SaslException;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.NotServingRegionException;
import org.apache.hadoop.hbase.RegionTooBusyException;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.TableNotEnabledException;
import org.apache.hadoop.hbase.TableNotFoundException;
import org.apache.hadoop.hbase.UnknownScannerException;
import org.apache.hadoop.hbase.client.NoServerForRegionException;
import org.apache.hadoop.hbase.client.RetriesExhaustedException;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.exceptions.FailedSanityCheckException;
import org.apache.hadoop.hbase.exceptions.MasterRegistryFetchException;
import org.apache.hadoop.hbase.ipc.RemoteWithExtrasException;
import org.apache.hadoop.hbase.ipc.ServerTooBusyException;
import org.apache.hadoop.hbase.quotas.QuotaExceededException;
import org.apache.hadoop.hbase.regionserver.NoSuchColumnFamilyException;
import org.apache.hadoop.hbase.security.AccessDeniedException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class HBaseFailureTest {
  /** As the asynchronous client hands a failure over. */
  private static HBaseFailure sorted(Throwable cause) {
    return HBaseFailure.of(
        "write to table t",
        new ExecutionException(
            new RetriesExhaustedException(
                1,
                List.of(
                    new RetriesExhaustedException.ThrowableWithExtraContext(
                        cause, 0, "row secret")))));
  }

  @Test
  void causeThatTheRpcRegistryGivesAsTextIsKnown() {
    HBaseFailure failure =
        sorted(
            new MasterRegistryFetchException(
                Set.of(),
                new RetriesExhaustedException(
                    "masters",
                    1,
                    List.of(
                        new IOException("Call failed: " + new SaslException("No such server"))))));

    assertThat(failure.is(SaslException.class)).isTrue();
    assertThat(failure.reason()).isEqualTo("SaslException: No such server");
  }

  static Stream<Throwable> outageIsWaitedOutAndNamesNoRow() {
    return Stream.of(
        new TimeoutException(),
        new RejectedExecutionException("secret"),
        new java.net.ConnectException("Connection refused"),
        new IOException("secret"),
        new NotServingRegionException("secret"),
        new RegionTooBusyException("secret"),
        new NoServerForRegionException("secret"),
        new UnknownScannerException("secret"),
        new TableNotEnabledException("t"),
        new DoNotRetryIOException("Zookeeper LIST could not be completed in 10000 ms"),
        new DoNotRetryIOException("Zookeeper GET could not be completed in 10000 ms"),
        new ServerTooBusyException(
            org.apache.hadoop.hbase.net.Address.fromParts("a.invalid", 1), 9),
        new java.nio.channels.UnresolvedAddressException(),
        new FailedSanityCheckException(
            "Requested row out of range for doMiniBatchMutation on HRegion t, row='secret'"));
  }

  @ParameterizedTest
  @MethodSource
  void outageIsWaitedOutAndNamesNoRow(Throwable cause) {
    assertThat(sorted(cause).verdict()).isEqualTo(Verdict.RETRY);
    assertThat(sorted(cause))
        .hasMessageStartingWith("Cannot write to table t: ")
        .hasMessageNotContaining("secret")
        .hasNoCause();
  }

  static Stream<Throwable> refusedDataIsABadRecordAndIsNotQuoted() {
    return Stream.of(
        new DoNotRetryIOException("Field is not a long, it's 3 bytes wide"),
        new DoNotRetryIOException("Cell[secret/d:a] with size 9 exceeds limit of 8 bytes"),
        new FailedSanityCheckException("Timestamp for KV out of range secret/d:a"),
        new RemoteWithExtrasException(
            "org.apache.hadoop.hbase.constraint.ConstraintException", "secret", true));
  }

  @ParameterizedTest
  @MethodSource
  void refusedDataIsABadRecordAndIsNotQuoted(Throwable cause) {
    assertThat(sorted(cause).verdict()).isEqualTo(Verdict.BAD_RECORD);
    assertThat(sorted(cause)).hasMessageNotContaining("secret").hasNoCause();
  }

  static Stream<Throwable> wrongSetUpOrAnUnknownRefusalIsFatal() {
    return Stream.of(
        new TableNotFoundException("t"),
        new AccessDeniedException("user u"),
        new QuotaExceededException("q"),
        new NoSuchColumnFamilyException("f is not in region t,secret,1"),
        new DoNotRetryIOException("unheard of, at row secret"),
        new NullPointerException(),
        new ClassCastException("A is no B"),
        new IllegalStateException("secret"),
        new ArrayIndexOutOfBoundsException(3),
        new NoClassDefFoundError("C"),
        new IllegalArgumentException("secret"));
  }

  @Test
  void clientsOwnFaultOnAClosedConnectionIsAnOutage() {
    Throwable fault = new ConcurrentModificationException();
    assertThat(sorted(new IOException(fault)).verdict()).isEqualTo(Verdict.FATAL);

    String handler = "org.apache.hadoop.hbase.ipc.NettyRpcDuplexHandler";
    fault.setStackTrace(
        new StackTraceElement[] {
          new StackTraceElement("java.util.HashMap$ValueIterator", "next", null, 1625),
          new StackTraceElement(handler, "cleanupCalls", null, 150),
          new StackTraceElement(handler, "channelInactive", null, 159)
        });

    assertThat(sorted(new IOException(fault)).verdict()).isEqualTo(Verdict.RETRY);
  }

  @ParameterizedTest
  @MethodSource
  void wrongSetUpOrAnUnknownRefusalIsFatal(Throwable cause) {
    assertThat(sorted(cause).verdict()).isEqualTo(Verdict.FATAL);
    assertThat(Throwables.getStackTraceAsString(sorted(cause))).doesNotContain("secret");
    Throwable root = Throwables.getRootCause(sorted(cause));
    assertThat(root).hasMessageStartingWith(cause.getClass().getSimpleName());
    assertThat(root.getStackTrace()).isEqualTo(cause.getStackTrace());
  }

  @Test
  void refusalOfACallWithoutARowKeepsItsWords() {
    Throwable refusal = new DoNotRetryIOException("Compression algorithm 'lzo' is missing");
    assertThat(HBaseFailure.verbatim("create table t", refusal)).hasRootCause(refusal);
  }

  @Test
  void tableThatExistsButIsNotFoundMayNotBeDescribed() {
    HBaseFailure notFound = sorted(new TableNotFoundException("t"));
    Supplier<TableDescriptor> hidden =
        () -> {
          throw notFound;
        };
    assertThat(HBaseClient.describe(hidden, () -> true)).isEmpty();
    assertThatThrownBy(() -> HBaseClient.describe(hidden, () -> false)).isSameAs(notFound);

    TableDescriptor created = TableDescriptorBuilder.newBuilder(TableName.valueOf("t")).build();
    Iterator<Supplier<TableDescriptor>> answers =
        List.<Supplier<TableDescriptor>>of(hidden, () -> created).iterator();
    assertThat(HBaseClient.describe(() -> answers.next().get(), () -> true)).contains(created);
  }

  @Test
  void knowsAServersExceptionByItsName() {
    HBaseFailure failure =
        sorted(
            new RemoteWithExtrasException(
                AccessDeniedException.class.getName(), "user u\n\tat server", true));
    assertThat(failure.isDenied()).isTrue();
    assertThat(failure.is(AccessDeniedException.class)).isTrue();
    assertThat(failure.is(TableNotFoundException.class)).isFalse();
    assertThat(failure.reason()).isEqualTo("AccessDeniedException: user u");
    assertThat(sorted(failure)).isSameAs(failure);
  }

  @Test
  void outageLastsUntilItEndsOrItsTimeIsUp() {
    HBaseFailure down = sorted(new TimeoutException());
    long hourAgo = System.nanoTime() - Duration.ofHours(1).toNanos();
    RetryBackoff endless = new RetryBackoff(-1, Ticker.systemTicker());
    endless.failed(down, hourAgo);
    assertThat(endless.millis()).isGreaterThanOrEqualTo(3_600_000);
    assertThat(endless.pauseNanos()).isLessThanOrEqualTo(SECONDS.toNanos(3));
    endless.ended();
    assertThat(endless.millis()).isZero();
    assertThatThrownBy(() -> new RetryBackoff(1000, Ticker.systemTicker()).failed(down, hourAgo))
        .hasMessageContaining("retry.timeout.ms");
    HBaseFailure fatal = sorted(new TableNotFoundException("t"));
    assertThatThrownBy(() -> endless.failed(fatal, hourAgo)).isSameAs(fatal);
  }
}
