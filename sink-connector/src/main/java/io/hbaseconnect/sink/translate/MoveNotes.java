package io.hbaseconnect.sink.translate;

import java.util.List;

/** Keeps what {@link Arrivals} knows for whichever task goes on in the middle of a statement. */
public interface MoveNotes {
  /** For those who read a topic from its start. */
  MoveNotes NONE =
      new MoveNotes() {
        @Override
        public void add(String statement, long offset, byte[] note) {}

        @Override
        public List<byte[]> before(String statement, long offset) {
          return List.of();
        }
      };

  /** The note must be safe before its offset is committed. */
  void add(String statement, long offset, byte[] note);

  /** The statement's notes of earlier offsets, in their order. */
  List<byte[]> before(String statement, long offset);
}
