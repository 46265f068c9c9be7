package io.hbaseconnect.cli.command;

/** Something that the user can mend. Its message is all that is shown. */
public class Mistake extends RuntimeException {
  public Mistake(String message) {
    super(message);
  }
}
