<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.jetcdc</groupId>
    <artifactId>jet-cdc-parent</artifactId>
    <version>1.0.0-SNAPSHOT</version>
  </parent>

  <artifactId>jet-cdc-changelog</artifactId>
  <name>Jet CDC change logs</name>

  <properties>
    <!-- The rest of the build waits for these tests, which mostly wait for servers. -->
    <forkCount>3</forkCount>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.jetcdc</groupId>
      <artifactId>jet-cdc-core</artifactId>
    </dependency>
    <dependency>
      <groupId>io.jetcdc</groupId>
      <artifactId>jet-cdc-cache</artifactId>
    </dependency>
    <!-- Only for change logs to Kafka. -->
    <dependency>
      <groupId>io.jetcdc</groupId>
      <artifactId>jet-cdc-kafka</artifactId>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>org.snakeyaml</groupId>
      <artifactId>snakeyaml-engine</artifactId>
      <version>2.10</version>
    </dependency>
    <dependency>
      <groupId>io.jetcdc</groupId>
      <artifactId>jet-cdc-testkit-suites</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.jetcdc</groupId>
      <artifactId>jet-cdc-testkit-simulator</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.jetcdc</groupId>
      <artifactId>jet-cdc-mysql</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.jetcdc</groupId>
      <artifactId>jet-cdc-postgres</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.jetcdc</groupId>
      <artifactId>jet-cdc-yugabyte</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>kafka_2.13</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
