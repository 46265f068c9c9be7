package io.hbaseconnect.source.feed.log;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableListMultimap;
import io.hbaseconnect.source.offset.RowKey;
import java.util.HexFormat;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** The golden bytes follow the manual's description, and were not made by this code. */
class LogRowsTest {
  private static final String PEER = "01000000017000000001736f352f27";
  private static final String REPORT = "0100000000000000070000000000000003000000026e6fbd6cf3b4";
  private static final String PORTION =
      "01000000000000000900000001740000000100000001610000000000000003000000000000000100000000000000020120415a7f";

  @Test
  void rowsKeepTheirKeys() {
    assertThat(new LogRows("c").peerRow()).asHexString().isEqualTo("630000000000000000000062");
    assertThat(new LogRows("c").editsRow()).asHexString().isEqualTo("630000000000000000000065");
  }

  @Test
  void peerKeepsItsBytesAndHidesItsSecret() {
    LogRows.Peer peer = new LogRows.Peer("p", "s");

    assertThat(HexFormat.of().formatHex(LogRows.write(peer))).isEqualTo(PEER);
    assertThat(LogRows.readPeer(HexFormat.of().parseHex(PEER))).isEqualTo(peer).hasToString("p");
  }

  @Test
  void reportKeepsItsBytes() {
    LogRows.PeerReport report = new LogRows.PeerReport(7, 3, Optional.of("no"));

    assertThat(HexFormat.of().formatHex(LogRows.write(report))).isEqualTo(REPORT);
    assertThat(LogRows.readReport(HexFormat.of().parseHex(REPORT))).isEqualTo(report);
  }

  @Test
  void portionKeepsItsBytes() {
    LogRows.Portion portion =
        new LogRows.Portion(
            9, ImmutableListMultimap.of("t", new LogEdit(RowKey.parse("a"), 3, 1, 2, true)));

    assertThat(HexFormat.of().formatHex(LogRows.write(portion))).isEqualTo(PORTION);
    assertThat(LogRows.readPortion(HexFormat.of().parseHex(PORTION))).isEqualTo(portion);
  }
}
