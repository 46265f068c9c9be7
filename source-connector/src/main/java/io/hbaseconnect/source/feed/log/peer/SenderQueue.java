package io.hbaseconnect.source.feed.log.peer;

/**
 * What one region server says of its sender for a peer.
 *
 * @param id tells a server's own queue from those that it has taken over from dead servers
 * @param files the log files that the queue keeps, with those that are being written
 * @param shipped the edits that the sender has delivered since it started
 * @param lagMillis the age of the batch that it has read and not delivered; 0 if there is none
 * @param running false while the sender cannot start
 */
public record SenderQueue(
    String server,
    String id,
    boolean recovered,
    long files,
    long shipped,
    long lagMillis,
    boolean running) {

  /** The files beyond the one that is being written. Under multiwal, several are. */
  public long filesBehind() {
    return Math.max(0, files - (recovered ? 0 : 1));
  }

  boolean hasWork() {
    return lagMillis > 0 || (!running && files > 0);
  }
}
