<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.hbaseconnect</groupId>
    <artifactId>kafka-connect-hbase-parent</artifactId>
    <version>0.3.0</version>
  </parent>

  <artifactId>kafka-connect-hbase-distribution</artifactId>
  <description>The plugin archive.</description>

  <properties>
    <archive.name>kafka-connect-hbase-${project.version}</archive.name>
    <maven.install.skip>true</maven.install.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.hbaseconnect</groupId>
      <artifactId>kafka-connect-hbase-sink</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.hbaseconnect</groupId>
      <artifactId>kafka-connect-hbase-source</artifactId>
      <version>${project.version}</version>
    </dependency>
    <!-- The scope keeps the command line and what it needs of Kafka out of lib/. -->
    <dependency>
      <groupId>io.hbaseconnect</groupId>
      <artifactId>kafka-connect-hbase-cli</artifactId>
      <version>${project.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>connect-api</artifactId>
      <version>${connect.cli.version}</version>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <skipIfEmpty>true</skipIfEmpty>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-assembly-plugin</artifactId>
        <executions>
          <execution>
            <id>archive</id>
            <phase>package</phase>
            <goals>
              <goal>single</goal>
            </goals>
            <configuration>
              <descriptors>
                <descriptor>src/assembly/archive.xml</descriptor>
              </descriptors>
              <finalName>${archive.name}</finalName>
              <appendAssemblyId>false</appendAssemblyId>
              <attach>false</attach>
              <recompressZippedFiles>false</recompressZippedFiles>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-antrun-plugin</artifactId>
        <executions>
          <execution>
            <!-- Most of this 19 MB jar serve calls that the plugin never makes. -->
            <id>metastore-client</id>
            <phase>prepare-package</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <target>
                <!-- A zip holds local times. Ant reads this form as one, so the zone plays no part. -->
                <zip destfile="${project.build.directory}/hive-metastore-client-${hive.version}.jar"
                     modificationtime="01/01/2026 12:00 AM">
                  <zipfileset src="${org.apache.hive:hive-standalone-metastore-common:jar}"
                              excludes="**/metastore/grpc/** **/ThriftHiveMetastore$$*"/>
                  <zipfileset src="${org.apache.hive:hive-standalone-metastore-common:jar}">
                    <include name="**/ThriftHiveMetastore$$Client*"/>
                    <include name="**/ThriftHiveMetastore$$Iface*"/>
                    <include name="**/ThriftHiveMetastore$$create_table_args*"/>
                    <include name="**/ThriftHiveMetastore$$create_table_result*"/>
                    <include name="**/ThriftHiveMetastore$$get_all_databases_*"/>
                    <include name="**/ThriftHiveMetastore$$get_table_req_*"/>
                  </zipfileset>
                </zip>
              </target>
            </configuration>
          </execution>
          <execution>
            <id>checksum</id>
            <phase>package</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <target>
                <!-- The pattern is the one that "sha512sum -c" reads. -->
                <checksum file="${project.build.directory}/${archive.name}.zip" algorithm="SHA-512"
                          fileext=".sha512" pattern="{0}  {1}" forceoverwrite="true"/>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
