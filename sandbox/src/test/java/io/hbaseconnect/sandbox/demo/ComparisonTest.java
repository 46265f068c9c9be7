package io.hbaseconnect.sandbox.demo;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ComparisonTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {'id':1,'a':true} {'id':2}                | {'id':'1','a':true} {'id':'2','a':null}
          {'id':1,'a':10} {'id':2,'a':10.5}         | {'id':1,'a':10.0} {'id':2,'a':10.5}
          {'id':1,'a':10} {'id':2,'a':'x'}          | {'id':1,'a':'10'} {'id':2,'a':'x'}
          {'id':1,'a':[1,2]}                        | {'id':1,'a':'[1, 2]'}
          {'id':1,'a':18446744073709551615}         | {'id':1,'a':'18446744073709551615'}
          {'id':1,'a':0.12345678901234567890}       | {'id':1,'a':'0.12345678901234567890'}
          """)
  void changesThatTheColumnsTypeExplainsAreAccepted(String sent, String received)
      throws IOException {
    assertThat(differences(sent, received)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {'id':1,'a':'Zoë'}              | {'id':1,'a':'Zo?'}
          {'id':1,'a':10}                 | {'id':1,'a':'10'}
          {'id':1,'a':10}                 | {'id':1,'a':10.0}
          {'id':1,'a':'10'}               | {'id':1,'a':10}
          {'id':1,'a':9007199254740993}   | {'id':1,'a':9007199254740992}
          {'id':1,'a':18446744073709551615} | {'id':1,'a':-1}
          {'id':1,'a':0.12345678901234567890} | {'id':1,'a':0.12345678901234568}
          {'id':1,'a':''}                 | {'id':1,'a':null}
          {'id':1,'a':false}              | {'id':1}
          {'id':1}                        | {'id':1,'a':0}
          {'id':1,'a':[1,2]}              | {'id':1,'a':'[2,1]'}
          """)
  void anyOtherChangeIsNamed(String sent, String received) throws IOException {
    assertThat(differences(sent, received))
        .singleElement()
        .asString()
        .startsWith("1: \"a\" went in as");
  }

  @Test
  void missingAndUnknownRecordsAreNamed() throws IOException {
    assertThat(differences("{'id':1} {'id':2}", "{'id':2} {'id':3}"))
        .containsExactly("1 did not come back", "3 came back, but was never sent");
  }

  private static List<String> differences(String sent, String received) throws IOException {
    Map<String, JsonNode> back = Map.copyOf(InputTest.read(received, "id").byKey());
    return new Comparison(InputTest.read(sent, "id")).differences(back);
  }
}
