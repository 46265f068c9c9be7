package io.hbaseconnect.sink.translate;

import java.util.function.Consumer;

/** Keeps what {@link Arrivals} knows for whichever task goes on in the middle of a statement. */
public interface MoveNotes {
  /** For those who read a topic from its start. */
  MoveNotes NONE =
      new MoveNotes() {
        @Override
        public void add(String statement, long offset, byte[] note) {}

        @Override
        public void before(String statement, long offset, Consumer<byte[]> notes) {}
      };

  /** The note must be safe before its offset is committed. */
  void add(String statement, long offset, byte[] note);

  /** Gives all the statement's notes of earlier offsets, in their order. */
  void before(String statement, long offset, Consumer<byte[]> notes);
}
