<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.hbaseconnect</groupId>
    <artifactId>sandbox-servers</artifactId>
    <version>1</version>
  </parent>

  <artifactId>sandbox-mariadb</artifactId>
  <packaging>pom</packaging>
  <description>The jars of Debezium's MariaDB connector.</description>

  <dependencies>
    <dependency>
      <groupId>io.debezium</groupId>
      <artifactId>debezium-connector-mariadb</artifactId>
      <version>3.7.1.Final</version>
    </dependency>
  </dependencies>
</project>
