<?xml version="1.0" encoding="UTF-8"?>
<!-- Confluent Hub's layout: one folder, ready to be unpacked into a worker's plugin.path. -->
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>archive</id>
  <formats>
    <format>zip</format>
  </formats>

  <files>
    <file>
      <source>src/assembly/manifest.json</source>
      <filtered>true</filtered>
      <fileMode>0644</fileMode>
    </file>
    <file>
      <source>src/assembly/hbase-connect</source>
      <outputDirectory>bin</outputDirectory>
      <fileMode>0755</fileMode>
    </file>
    <file>
      <source>${project.build.directory}/hive-metastore-client-${hive.version}.jar</source>
      <outputDirectory>lib</outputDirectory>
      <fileMode>0644</fileMode>
    </file>
  </files>

  <fileSets>
    <fileSet>
      <directory>${project.basedir}/../config</directory>
      <outputDirectory>etc</outputDirectory>
      <fileMode>0644</fileMode>
    </fileSet>
    <fileSet>
      <directory>${project.basedir}/..</directory>
      <outputDirectory>doc</outputDirectory>
      <fileMode>0644</fileMode>
      <includes>
        <include>CHANGELOG.md</include>
        <include>LICENSE</include>
        <include>README.md</include>
        <include>docs/**</include>
        <!-- The manual links to these. -->
        <include>config/**</include>
      </includes>
    </fileSet>
  </fileSets>

  <dependencySets>
    <dependencySet>
      <outputDirectory>lib</outputDirectory>
      <useProjectArtifact>false</useProjectArtifact>
      <fileMode>0644</fileMode>
      <excludes>
        <!-- The worker brings it. Kafka's own jars have the scope "provided". -->
        <exclude>org.slf4j:*</exclude>
        <!-- Its client part is among the files above. -->
        <exclude>org.apache.hive:hive-standalone-metastore-common</exclude>
        <!-- Only a compiler reads these. -->
        <exclude>com.google.errorprone:*</exclude>
        <exclude>com.google.guava:listenablefuture</exclude>
        <exclude>com.google.j2objc:*</exclude>
        <exclude>javax.annotation:*</exclude>
        <exclude>org.apache.yetus:*</exclude>
        <exclude>org.jspecify:*</exclude>
        <!-- Only HBase's servers load these. -->
        <exclude>javax.activation:*</exclude>
        <exclude>org.apache.hbase:hbase-logging</exclude>
        <exclude>org.jruby.jcodings:*</exclude>
        <exclude>org.jruby.joni:*</exclude>
      </excludes>
    </dependencySet>
    <!-- A worker loads every *.jar below a plugin's folder, so these have another ending. -->
    <dependencySet>
      <outputDirectory>bin/lib</outputDirectory>
      <outputFileNameMapping>${artifact.artifactId}-${artifact.version}.cli</outputFileNameMapping>
      <useProjectArtifact>false</useProjectArtifact>
      <scope>test</scope>
      <fileMode>0644</fileMode>
      <includes>
        <include>io.hbaseconnect:kafka-connect-hbase-cli</include>
        <include>info.picocli:picocli</include>
        <include>me.tongfei:progressbar</include>
        <include>org.jline:jline-terminal</include>
        <include>org.apache.kafka:*</include>
        <!-- A topic can be compressed by any of these. -->
        <include>com.github.luben:zstd-jni</include>
        <include>*:lz4-java</include>
        <!-- Connect's JsonConverter loads it. -->
        <include>com.fasterxml.jackson.module:jackson-module-afterburner</include>
        <include>org.xerial.snappy:snappy-java</include>
        <include>org.slf4j:slf4j-api</include>
        <include>org.slf4j:slf4j-simple</include>
      </includes>
    </dependencySet>
  </dependencySets>
</assembly>
