package io.hbaseconnect.sandbox.server;

import java.util.List;

/** An HDFS beside a sandbox's own servers. Nothing runs before {@link #start}. */
public final class Hdfs implements AutoCloseable {
  private final HdfsNode nameNode;
  private final HdfsNode dataNode;

  /** The name sets its folders and logs apart from those of another. */
  public Hdfs(Site site, String name) {
    nameNode = HdfsNode.nameNode(site, name + "-");
    dataNode = HdfsNode.dataNode(site, name + "-", nameNode);
  }

  public HdfsNode nameNode() {
    return nameNode;
  }

  public List<Server> nodes() {
    return List.of(nameNode, dataNode);
  }

  public void start() {
    Server.startAll(nodes(), server -> {});
  }

  @Override
  public void close() {
    nodes().forEach(Server::close);
  }
}
