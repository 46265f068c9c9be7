package io.hbaseconnect.sink.translate;

import static org.assertj.core.api.Assertions.assertThat;

import io.hbaseconnect.common.record.ConnectValue;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.Map;
import org.apache.commons.codec.digest.MurmurHash3;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Test;

class ArrivalTest {
  private static final String GOLDEN =
      "01" + "000102030405060708090a0b0c0d0e0f" + "00000007" + "0000000000000009";

  @Test
  void noteHasItsGoldenBytes() {
    Arrival arrival = Arrival.parse(HexFormat.of().parseHex(GOLDEN));

    assertThat(arrival.address()).hasToString("000102030405060708090a0b0c0d0e0f");
    assertThat(arrival.columns()).isEqualTo(Map.of(7, 9L));
    assertThat(HexFormat.of().formatHex(arrival.bytes())).isEqualTo(GOLDEN);
  }

  @Test
  void hashesAreMurmur3OfTheRowKeyAndOfEachNameAndJsonValue() {
    assertThat(
            Arrival.hash(new RowLocator.Address(ByteBuffer.wrap(new byte[] {'k'}), null)).asLong())
        .isEqualTo(murmur("\1\0\0\0k"));
    assertThat(Arrival.hash(ConnectValue.of(Map.of("v", "a"))))
        .isEqualTo(Map.of((int) murmur("v"), murmur("\"a\"")));
  }

  private static long murmur(String text) {
    return MurmurHash3.hash128x64(Bytes.toBytes(text))[0];
  }
}
