<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.hbaseconnect</groupId>
    <artifactId>kafka-connect-hbase-parent</artifactId>
    <version>0.3.0</version>
  </parent>

  <artifactId>kafka-connect-hbase-source</artifactId>
  <description>The source connector.</description>

  <dependencies>
    <dependency>
      <groupId>io.hbaseconnect</groupId>
      <artifactId>kafka-connect-hbase-common</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>connect-api</artifactId>
    </dependency>
    <dependency>
      <groupId>commons-codec</groupId>
      <artifactId>commons-codec</artifactId>
    </dependency>
    <dependency>
      <groupId>net.jqwik</groupId>
      <artifactId>jqwik</artifactId>
    </dependency>
  </dependencies>
</project>
