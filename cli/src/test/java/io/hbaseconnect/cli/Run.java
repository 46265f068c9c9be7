package io.hbaseconnect.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hbaseconnect.cli.command.Terminal;
import java.io.ByteArrayInputStream;
import java.io.PrintWriter;
import java.io.StringWriter;

/** A command that has run in this JVM. */
record Run(int code, String out, String err) {
  static Run of(String input, String... arguments) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int code =
        HBaseConnect.run(
            new Terminal(
                new ByteArrayInputStream(input.getBytes(UTF_8)),
                new PrintWriter(out),
                new PrintWriter(err)),
            arguments);
    return new Run(code, out.toString(), err.toString());
  }
}
