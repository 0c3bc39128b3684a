<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.jetcdc</groupId>
    <artifactId>jet-cdc-parent</artifactId>
    <version>1.0.0-SNAPSHOT</version>
  </parent>

  <artifactId>jet-cdc-mysql</artifactId>
  <name>Jet CDC for MySQL and MariaDB</name>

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
      <groupId>com.github.luben</groupId>
      <artifactId>zstd-jni</artifactId>
    </dependency>
    <dependency>
      <groupId>io.jetcdc</groupId>
      <artifactId>jet-cdc-testkit-suites</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.code-intelligence</groupId>
      <artifactId>jazzer-junit</artifactId>
    </dependency>
    <dependency>
      <groupId>io.jetcdc</groupId>
      <artifactId>jet-cdc-debezium</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
